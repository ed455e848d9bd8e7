import pytest

from phototagger.media.photo_file import PhotoFile


@pytest.fixture
def saved(tmp_path):
    def save(data, name="photo.jpg"):
        (tmp_path / name).write_bytes(data)
        return tmp_path / name

    return save


@pytest.fixture
def metadata_of(saved):
    def read(data, name="photo.jpg"):
        with PhotoFile(saved(data, name)) as file:
            return file.metadata()

    return read


@pytest.fixture
def preview_of(saved):
    def read(data, name="photo.jpg"):
        with PhotoFile(saved(data, name)) as file:
            return file.preview()

    return read

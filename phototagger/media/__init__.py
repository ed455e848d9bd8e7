"""All file formats: decoding, thumbnails, reading metadata and writing keywords."""

"""The catalogue's tables. A released migration is never edited: add the next one."""

APPLICATION_ID = 0x50546167
REJECTED = -1
UNKNOWN = 0

UNWRITTEN = "(dirty OR (state > 0) != in_files)"
"""True of a decision that the photo's files don't reflect yet."""

# Rows of photos, tags and decisions are never deleted, and carry the revision that last changed them.
# So ids can index arrays, undo is always an update, and any reader can ask for just what is new.
_VERSION_1 = """
CREATE TABLE library (revision INTEGER NOT NULL);
INSERT INTO library VALUES (0);

CREATE TABLE settings (name TEXT PRIMARY KEY, value TEXT NOT NULL);

CREATE TABLE roots (
    id INTEGER PRIMARY KEY,
    path BLOB NOT NULL UNIQUE,
    state INTEGER NOT NULL DEFAULT 0,  -- 1 scanned, -1 left out, 0 neither
    revision INTEGER NOT NULL DEFAULT 0
);

CREATE TABLE folders (
    id INTEGER PRIMARY KEY,
    path BLOB NOT NULL UNIQUE,
    search TEXT NOT NULL,
    signature BLOB  -- of its listing, once all of that has been taken in
);

CREATE TABLE photos (
    id INTEGER PRIMARY KEY,
    folder_id INTEGER NOT NULL REFERENCES folders,
    name BLOB NOT NULL,
    raw_name BLOB,
    search TEXT NOT NULL,
    sort_name TEXT NOT NULL,
    sort_time REAL NOT NULL,
    width INTEGER NOT NULL,
    height INTEGER NOT NULL,
    pixels INTEGER,  -- a digest of the thumbnail
    taken REAL,  -- the camera's clock, in seconds from 1970
    rating INTEGER NOT NULL,
    camera TEXT NOT NULL,
    lens TEXT NOT NULL,
    latitude REAL,
    longitude REAL,
    online INTEGER NOT NULL,
    forgotten INTEGER NOT NULL,
    revision INTEGER NOT NULL
);
CREATE INDEX photos_by_path ON photos (folder_id, name, forgotten, online);
CREATE INDEX photos_by_raw_path ON photos (folder_id, raw_name) WHERE raw_name IS NOT NULL;
CREATE INDEX photos_by_time ON photos (forgotten, sort_time, sort_name);
CREATE INDEX photos_by_pixels ON photos (pixels);
CREATE INDEX photos_by_revision ON photos (revision);

CREATE TABLE files (
    photo_id INTEGER NOT NULL REFERENCES photos,
    name BLOB NOT NULL,
    size INTEGER NOT NULL,
    modified INTEGER NOT NULL,
    touched INTEGER NOT NULL,
    fingerprint BLOB,  -- NULL for a sidecar
    reading TEXT NOT NULL,  -- its metadata when last read, as JSON
    present INTEGER NOT NULL,
    UNIQUE (photo_id, name)
);
CREATE INDEX files_by_fingerprint ON files (fingerprint) WHERE fingerprint IS NOT NULL;

CREATE TABLE tags (
    id INTEGER PRIMARY KEY,
    parent_id INTEGER REFERENCES tags,
    key TEXT NOT NULL UNIQUE,  -- the path, folded
    path TEXT NOT NULL,
    listed INTEGER NOT NULL DEFAULT 0,
    synonyms TEXT NOT NULL DEFAULT '[]',
    exported INTEGER NOT NULL DEFAULT 1,
    revision INTEGER NOT NULL
);
CREATE INDEX tags_by_parent ON tags (parent_id);
CREATE INDEX tags_by_revision ON tags (revision);
CREATE INDEX tags_with_synonyms ON tags (id) WHERE synonyms != '[]';

CREATE TABLE decisions (
    tag_id INTEGER NOT NULL,
    photo_id INTEGER NOT NULL,
    state INTEGER NOT NULL DEFAULT 0,  -- -1 rejected, 0 unknown, else the tag's origin
    in_files INTEGER NOT NULL DEFAULT 0,
    dirty INTEGER NOT NULL DEFAULT 0,  -- a write is owed or under way, so a change in the files is ours
    revision INTEGER NOT NULL,
    PRIMARY KEY (tag_id, photo_id)
) WITHOUT ROWID;
CREATE INDEX decisions_by_photo ON decisions (photo_id);
CREATE INDEX decisions_by_revision ON decisions (revision);
CREATE INDEX decisions_unwritten ON decisions (tag_id) WHERE (dirty OR (state > 0) != in_files);

CREATE TABLE removals (
    photo_id INTEGER NOT NULL,
    tag_id INTEGER NOT NULL,
    PRIMARY KEY (photo_id, tag_id)
) WITHOUT ROWID;

CREATE TABLE problems (
    path BLOB NOT NULL,
    activity TEXT NOT NULL,
    reason TEXT NOT NULL,
    PRIMARY KEY (activity, path)
);

CREATE TABLE searches (
    id INTEGER PRIMARY KEY,
    name TEXT NOT NULL UNIQUE,
    search TEXT,  -- JSON; NULL once deleted
    revision INTEGER NOT NULL DEFAULT 0
);

CREATE TABLE steps (id INTEGER PRIMARY KEY, label TEXT NOT NULL, undone INTEGER NOT NULL DEFAULT 0);
CREATE TABLE changes (
    id INTEGER PRIMARY KEY,
    step_id INTEGER NOT NULL REFERENCES steps ON DELETE CASCADE,
    field TEXT NOT NULL
);
CREATE INDEX changes_by_step ON changes (step_id);
CREATE TABLE cells (
    change_id INTEGER NOT NULL REFERENCES changes ON DELETE CASCADE,
    a INTEGER NOT NULL,
    b INTEGER NOT NULL,
    before,
    after,
    PRIMARY KEY (change_id, a, b)
) WITHOUT ROWID;
"""

MIGRATIONS = [_VERSION_1]
"""The script at index n takes a catalogue from version n to n + 1."""

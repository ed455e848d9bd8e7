-- A catalogue as format 1 stores it. Never edit this: every later version must open it.
PRAGMA application_id = 1347707239;
PRAGMA user_version = 1;
BEGIN TRANSACTION;
CREATE TABLE cells (
    change_id INTEGER NOT NULL REFERENCES changes ON DELETE CASCADE,
    a INTEGER NOT NULL,
    b INTEGER NOT NULL,
    before,
    after,
    PRIMARY KEY (change_id, a, b)
) WITHOUT ROWID;
INSERT INTO "cells" VALUES(1,3,0,0,1);
INSERT INTO "cells" VALUES(2,3,1,0,2);
INSERT INTO "cells" VALUES(3,2,2,0,3);
INSERT INTO "cells" VALUES(4,2,0,'[]','["Sterna"]');
INSERT INTO "cells" VALUES(5,1,0,NULL,'{"name": "Best", "query": "rating:>=4", "description": ""}');
INSERT INTO "cells" VALUES(6,2,3,0,-1);
CREATE TABLE changes (
    id INTEGER PRIMARY KEY,
    step_id INTEGER NOT NULL REFERENCES steps ON DELETE CASCADE,
    field TEXT NOT NULL
);
INSERT INTO "changes" VALUES(1,1,'TAG_LISTED');
INSERT INTO "changes" VALUES(2,1,'DECISION');
INSERT INTO "changes" VALUES(3,2,'DECISION');
INSERT INTO "changes" VALUES(4,3,'TAG_SYNONYMS');
INSERT INTO "changes" VALUES(5,4,'SEARCH');
INSERT INTO "changes" VALUES(6,5,'DECISION');
CREATE TABLE decisions (
    tag_id INTEGER NOT NULL,
    photo_id INTEGER NOT NULL,
    state INTEGER NOT NULL DEFAULT 0,  -- -1 rejected, 0 unknown, else the tag's origin
    in_files INTEGER NOT NULL DEFAULT 0,
    dirty INTEGER NOT NULL DEFAULT 0,  -- a write is owed or under way, so a change in the files is ours
    revision INTEGER NOT NULL,
    PRIMARY KEY (tag_id, photo_id)
) WITHOUT ROWID;
INSERT INTO "decisions" VALUES(2,1,1,1,0,2);
INSERT INTO "decisions" VALUES(2,2,3,0,0,6);
INSERT INTO "decisions" VALUES(2,3,-1,0,0,9);
INSERT INTO "decisions" VALUES(3,1,2,0,0,5);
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
INSERT INTO "files" VALUES(1,X'612E6A7067',1200,1798902309528098472,1798902309528098472,X'B1E3DA73A7C69BF47C6F1EDD2110D0E4','{"taken": "2024-06-01T12:00:00"}',1);
INSERT INTO "files" VALUES(1,X'612E6A70672E786D70',492,1798902309531956861,1798902309531956861,NULL,'{"keywords": {"paths": ["Birds|Tern"]}, "rating": 4}',1);
INSERT INTO "files" VALUES(2,X'622E6A7067',1402,1798902309531709011,1798902309531709011,X'AD80A09AFB5EF48025111015ABC75C19','{}',1);
INSERT INTO "files" VALUES(3,X'632E6A7067',1138,1798902309531894568,1798902309531894568,X'541F59F3EFEBA2BEB847C57C6F8E9A74','{}',1);
CREATE TABLE folders (
    id INTEGER PRIMARY KEY,
    path BLOB NOT NULL UNIQUE,
    search TEXT NOT NULL,
    signature BLOB  -- of its listing, once all of that has been taken in
);
INSERT INTO "folders" VALUES(1,X'2F70686F746F73','/photos/',X'7A148C8EF337034282959DA33E4C2EFA');
CREATE TABLE library (revision INTEGER NOT NULL);
INSERT INTO "library" VALUES(9);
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
INSERT INTO "photos" VALUES(1,1,X'612E6A7067',NULL,'a.jpg/','a.jpg',1717243200.0,96,64,-7198208394654771509,1717243200.0,4,'','',NULL,NULL,1,0,2);
INSERT INTO "photos" VALUES(2,1,X'622E6A7067',NULL,'b.jpg/','b.jpg',1.79890230953170895573e+09,96,64,5969502373843583487,NULL,0,'','',NULL,NULL,1,0,2);
INSERT INTO "photos" VALUES(3,1,X'632E6A7067',NULL,'c.jpg/','c.jpg',1.79890230953189444538e+09,96,64,-4595301167211484875,NULL,0,'','',NULL,NULL,1,0,2);
CREATE TABLE problems (
    path BLOB NOT NULL,
    activity TEXT NOT NULL,
    reason TEXT NOT NULL,
    PRIMARY KEY (activity, path)
);
CREATE TABLE removals (
    photo_id INTEGER NOT NULL,
    tag_id INTEGER NOT NULL,
    PRIMARY KEY (photo_id, tag_id)
) WITHOUT ROWID;
CREATE TABLE roots (
    id INTEGER PRIMARY KEY,
    path BLOB NOT NULL UNIQUE,
    state INTEGER NOT NULL DEFAULT 0,  -- 1 scanned, -1 left out, 0 neither
    revision INTEGER NOT NULL DEFAULT 0
);
INSERT INTO "roots" VALUES(1,X'2F70686F746F73',1,0);
CREATE TABLE searches (
    id INTEGER PRIMARY KEY,
    name TEXT NOT NULL UNIQUE,
    search TEXT,  -- JSON; NULL once deleted
    revision INTEGER NOT NULL DEFAULT 0
);
INSERT INTO "searches" VALUES(1,'Best','{"name": "Best", "query": "rating:>=4", "description": ""}',8);
CREATE TABLE settings (name TEXT PRIMARY KEY, value TEXT NOT NULL);
INSERT INTO "settings" VALUES('sidecar_style','"long"');
CREATE TABLE steps (id INTEGER PRIMARY KEY, label TEXT NOT NULL, undone INTEGER NOT NULL DEFAULT 0);
INSERT INTO "steps" VALUES(1,'Add “Köln” to 1 photo',0);
INSERT INTO "steps" VALUES(2,'Accept “Birds|Tern” for 1 photo',0);
INSERT INTO "steps" VALUES(3,'Change the synonyms of “Birds|Tern”',0);
INSERT INTO "steps" VALUES(4,'Save the search “Best”',0);
INSERT INTO "steps" VALUES(5,'Reject “Birds|Tern” for 1 photo',0);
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
INSERT INTO "tags" VALUES(1,NULL,'birds','Birds',1,'[]',1,2);
INSERT INTO "tags" VALUES(2,1,'birds|tern','Birds|Tern',1,'["Sterna"]',1,7);
INSERT INTO "tags" VALUES(3,NULL,'köln','Köln',1,'[]',1,5);
CREATE INDEX photos_by_path ON photos (folder_id, name, forgotten, online);
CREATE INDEX photos_by_raw_path ON photos (folder_id, raw_name) WHERE raw_name IS NOT NULL;
CREATE INDEX photos_by_time ON photos (forgotten, sort_time, sort_name);
CREATE INDEX photos_by_pixels ON photos (pixels);
CREATE INDEX photos_by_revision ON photos (revision);
CREATE INDEX files_by_fingerprint ON files (fingerprint) WHERE fingerprint IS NOT NULL;
CREATE INDEX tags_by_parent ON tags (parent_id);
CREATE INDEX tags_by_revision ON tags (revision);
CREATE INDEX tags_with_synonyms ON tags (id) WHERE synonyms != '[]';
CREATE INDEX decisions_by_photo ON decisions (photo_id);
CREATE INDEX decisions_by_revision ON decisions (revision);
CREATE INDEX decisions_unwritten ON decisions (tag_id) WHERE (dirty OR (state > 0) != in_files);
CREATE INDEX changes_by_step ON changes (step_id);
COMMIT;

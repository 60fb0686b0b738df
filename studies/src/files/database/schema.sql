-- Format 1. Times are milliseconds since 1970, in UTC. Deleting a person deletes all that is theirs.

CREATE TABLE setting (name TEXT PRIMARY KEY, value TEXT NOT NULL) STRICT;

CREATE TABLE person (
    number INTEGER PRIMARY KEY AUTOINCREMENT,
    id TEXT NOT NULL UNIQUE,
    token TEXT NOT NULL UNIQUE, -- the secret in their address
    code TEXT NOT NULL,         -- their own completion code
    is_preview INTEGER NOT NULL,
    prolific TEXT,              -- JSON
    place TEXT,                 -- JSON: their assignment
    joined INTEGER NOT NULL,
    seen INTEGER NOT NULL,
    finished INTEGER
) STRICT;

-- The hash of the token of everyone who withdrew, so that their link starts no second run.
CREATE TABLE withdrawn (sha256 TEXT PRIMARY KEY) STRICT, WITHOUT ROWID;

-- `task` is the task's name in a step that is taken for each task, and otherwise empty.
CREATE TABLE visit (
    person INTEGER NOT NULL REFERENCES person ON DELETE CASCADE,
    step TEXT NOT NULL,
    task TEXT NOT NULL,
    opened INTEGER NOT NULL,
    closed INTEGER,
    consent TEXT,               -- the wording that they agreed to
    PRIMARY KEY (person, step, task)
) STRICT;

CREATE TABLE answer (
    person INTEGER NOT NULL REFERENCES person ON DELETE CASCADE,
    task TEXT NOT NULL,
    name TEXT NOT NULL,         -- the column
    value TEXT NOT NULL,
    PRIMARY KEY (person, task, name)
) STRICT;

-- What attempts started from. In training, that may be the person's own workbook from an earlier step.
CREATE TABLE handout (sha256 TEXT PRIMARY KEY, workbook BLOB NOT NULL) STRICT;

CREATE TABLE attempt (
    number INTEGER PRIMARY KEY AUTOINCREMENT,
    person INTEGER NOT NULL REFERENCES person ON DELETE CASCADE,
    task TEXT NOT NULL,         -- for training, it tells the step
    is_training INTEGER NOT NULL,
    condition TEXT NOT NULL,
    handout TEXT NOT NULL REFERENCES handout,
    started INTEGER NOT NULL,
    handed_in INTEGER,
    flags TEXT,                 -- JSON: the flagged cells of a fault-finding task
    workbook BLOB,              -- as it was handed in
    UNIQUE (person, task, is_training)
) STRICT;

-- The log of an attempt in the browser, in the order of `number`.
CREATE TABLE entry (
    number INTEGER PRIMARY KEY,
    attempt INTEGER NOT NULL REFERENCES attempt ON DELETE CASCADE,
    json TEXT NOT NULL
) STRICT;
CREATE INDEX entry_of_attempt ON entry (attempt);

CREATE TABLE upload (
    number INTEGER PRIMARY KEY,
    attempt INTEGER NOT NULL REFERENCES attempt ON DELETE CASCADE,
    time INTEGER NOT NULL,
    findings TEXT NOT NULL,     -- JSON: those that were shown
    workbook BLOB NOT NULL
) STRICT;
CREATE INDEX upload_of_attempt ON upload (attempt);

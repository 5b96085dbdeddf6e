-- Each row holds the vault key, wrapped by one means of unlocking.
CREATE TABLE key_slots (
  kind TEXT NOT NULL CHECK (kind IN ('keychain', 'passphrase', 'recovery')),
  salt BLOB,
  wrapped BLOB NOT NULL,
  -- Sealed under the vault key: what wraps another key for this slot, as a restore and a backup must.
  wrapping_key BLOB,
  -- Sealed under the vault key: a recovery key that the operator has not saved yet.
  pending_key BLOB
) STRICT;
INSERT INTO key_slots (kind, salt, wrapped) SELECT protection, salt, wrapped FROM vault_key;
-- Deleting the row zeroes it. Dropping the table alone could leave it on a free page.
DELETE FROM vault_key WHERE id = 1;
DROP TABLE vault_key;

-- Incremented at each open and close, so that an older copy of the database is recognised.
CREATE TABLE workspace (id INTEGER PRIMARY KEY CHECK (id = 1), generation INTEGER NOT NULL) STRICT;
INSERT INTO workspace VALUES (1, 0);

-- The backups that this database descends from. `path` and `kept_path` are set once a backup was renamed to keep it.
CREATE TABLE backups (id TEXT NOT NULL UNIQUE, row_counts TEXT NOT NULL, path TEXT, kept_path TEXT) STRICT;

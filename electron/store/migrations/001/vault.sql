CREATE TABLE vault_key (
  id INTEGER PRIMARY KEY CHECK (id = 1),
  protection TEXT NOT NULL CHECK (protection IN ('keychain', 'passphrase')),
  salt BLOB,
  wrapped BLOB NOT NULL
) STRICT;

CREATE TABLE secrets (name TEXT PRIMARY KEY, sealed BLOB NOT NULL) STRICT;

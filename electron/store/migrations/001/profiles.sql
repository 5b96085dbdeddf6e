-- The fleet is read once and searched in memory, so each table holds one JSON record per id.
CREATE TABLE profiles (id TEXT PRIMARY KEY, record TEXT NOT NULL) STRICT, WITHOUT ROWID;
CREATE TABLE accounts (id TEXT PRIMARY KEY, record TEXT NOT NULL) STRICT, WITHOUT ROWID;
CREATE TABLE proxies (id TEXT PRIMARY KEY, record TEXT NOT NULL) STRICT, WITHOUT ROWID;
CREATE TABLE sites (id TEXT PRIMARY KEY, record TEXT NOT NULL) STRICT;
CREATE TABLE deleted_profiles (id TEXT PRIMARY KEY, record TEXT NOT NULL) STRICT;

-- What this machine has observed. A restore leaves these empty.
CREATE TABLE checks (id TEXT PRIMARY KEY, record TEXT NOT NULL) STRICT;
CREATE TABLE proxy_checks (id TEXT PRIMARY KEY, record TEXT NOT NULL) STRICT;
CREATE TABLE browsers (id TEXT PRIMARY KEY, record TEXT NOT NULL) STRICT;
CREATE TABLE sign_ins_in_browser (id TEXT PRIMARY KEY, record TEXT NOT NULL) STRICT;

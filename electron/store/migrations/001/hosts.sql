-- What may be shown of a remote host. Its addresses and keys are in the vault.
CREATE TABLE hosts (
  name TEXT PRIMARY KEY,
  kind TEXT NOT NULL,
  servers TEXT NOT NULL,
  capacity INTEGER NOT NULL
) STRICT;

-- Browsers rented from a vendor and not yet given back.
CREATE TABLE host_rentals (id TEXT PRIMARY KEY, host TEXT NOT NULL) STRICT;

-- One row: the JSON state of `store/retention-clock.ts`.
CREATE TABLE retention_clock (id INTEGER PRIMARY KEY CHECK (id = 1), state TEXT NOT NULL) STRICT;

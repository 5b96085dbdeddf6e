-- One document per run, under the run's number. Only the index is kept, not the text.
CREATE VIRTUAL TABLE run_search USING fts5 (
  text, content = '', contentless_delete = 1, prefix = '1 2 3', tokenize = 'unicode61 remove_diacritics 2'
);
-- Runs with events that the index has not seen. Indexing happens later, so that no step waits for it.
CREATE TABLE search_backlog (run_id TEXT PRIMARY KEY) STRICT, WITHOUT ROWID;

-- Runs that saw the same page share its attachments.
CREATE TABLE run_attachments (run_id TEXT NOT NULL, hash TEXT NOT NULL, PRIMARY KEY (run_id, hash)) STRICT, WITHOUT ROWID;
CREATE INDEX attachments_by_hash ON run_attachments (hash);

-- Runs that have ended or wait for review, by the local day on which they were created. These outlive retention.
CREATE TABLE daily_totals (
  day TEXT NOT NULL,
  task_name TEXT NOT NULL,
  runs INTEGER NOT NULL,
  succeeded INTEGER NOT NULL,
  interventions INTEGER NOT NULL,
  stops INTEGER NOT NULL,
  steps INTEGER NOT NULL,
  milliseconds REAL NOT NULL,
  cost_usd REAL NOT NULL,
  PRIMARY KEY (day, task_name)
) STRICT, WITHOUT ROWID;
CREATE TABLE daily_stops (
  day TEXT NOT NULL,
  task_name TEXT NOT NULL,
  reason TEXT NOT NULL,
  stops INTEGER NOT NULL,
  PRIMARY KEY (day, task_name, reason)
) STRICT, WITHOUT ROWID;

-- The chain hash of every file that was exported.
CREATE TABLE exports (hash TEXT PRIMARY KEY, at INTEGER NOT NULL) STRICT, WITHOUT ROWID;

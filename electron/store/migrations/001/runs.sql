CREATE TABLE tasks (
  id TEXT PRIMARY KEY,
  name TEXT NOT NULL UNIQUE,
  contract TEXT NOT NULL,
  updated_at INTEGER NOT NULL
) STRICT;

CREATE TABLE batches (
  id TEXT PRIMARY KEY,
  task_id TEXT,
  task_name TEXT NOT NULL,
  contract TEXT NOT NULL,
  max_cost_usd REAL,
  -- What had been spent when a person last granted the limit again.
  cost_granted_at REAL NOT NULL DEFAULT 0,
  created_at INTEGER NOT NULL
) STRICT;
CREATE INDEX batches_by_task ON batches (task_name);

-- `state` is the fold of the run's events. The other columns repeat the parts of it that queries filter on.
CREATE TABLE runs (
  number INTEGER PRIMARY KEY,
  id TEXT NOT NULL UNIQUE,
  batch_id TEXT NOT NULL,
  task_name TEXT NOT NULL,
  profile_id TEXT NOT NULL,
  account_id TEXT,
  account_label TEXT,
  created_at INTEGER NOT NULL,
  status TEXT NOT NULL,
  cost_usd REAL NOT NULL DEFAULT 0,
  model_calls INTEGER NOT NULL DEFAULT 0,
  -- Names the account's row in the batch's results, and orders the rows.
  place TEXT NOT NULL,
  -- A rerun adds a run for the same account, and the batch's row for that account is then the newer one.
  latest INTEGER NOT NULL DEFAULT 1,
  updated_at INTEGER NOT NULL DEFAULT 0,
  cause TEXT,
  asking INTEGER NOT NULL DEFAULT 0,
  state TEXT NOT NULL
) STRICT;
CREATE INDEX runs_by_status ON runs (status, created_at);
CREATE INDEX runs_by_batch ON runs (batch_id, status, cost_usd);
CREATE INDEX runs_as_results ON runs (batch_id, place, status, latest) WHERE latest;
CREATE INDEX runs_by_task ON runs (task_name, created_at);
CREATE INDEX runs_by_task_and_status ON runs (task_name, status, created_at);
CREATE INDEX runs_by_profile ON runs (profile_id, created_at);
CREATE INDEX runs_by_account ON runs (account_label, created_at);
CREATE INDEX runs_by_account_id ON runs (account_id);
CREATE INDEX runs_by_time ON runs (created_at);
CREATE INDEX runs_stopped ON runs (updated_at, number, cause) WHERE cause IS NOT NULL;
CREATE INDEX runs_by_cause ON runs (cause, updated_at, number, id) WHERE cause IS NOT NULL;
CREATE INDEX runs_asking ON runs (status, asking) WHERE asking;

-- Kept by triggers, so that a batch's progress costs the same however large the batch is.
CREATE TABLE batch_totals (
  batch_id TEXT NOT NULL,
  status TEXT NOT NULL,
  latest_runs INTEGER NOT NULL,
  without_model INTEGER NOT NULL,
  cost_usd REAL NOT NULL,
  PRIMARY KEY (batch_id, status)
) STRICT, WITHOUT ROWID;
CREATE VIEW batch_tally AS SELECT batch_id, status, 0 AS latest, 0 AS model_calls, cost_usd, 0 AS sign FROM batch_totals;
CREATE TRIGGER tally INSTEAD OF INSERT ON batch_tally
BEGIN
  INSERT INTO batch_totals
  VALUES (new.batch_id, new.status, new.sign * new.latest, new.sign * (new.latest AND NOT new.model_calls), new.sign * new.cost_usd)
  ON CONFLICT DO UPDATE SET
    latest_runs = latest_runs + excluded.latest_runs,
    without_model = without_model + excluded.without_model,
    cost_usd = cost_usd + excluded.cost_usd;
END;
CREATE TRIGGER run_added AFTER INSERT ON runs
BEGIN
  INSERT INTO batch_tally VALUES (new.batch_id, new.status, new.latest, new.model_calls, new.cost_usd, 1);
END;
CREATE TRIGGER run_changed AFTER UPDATE OF status, latest, model_calls, cost_usd ON runs
BEGIN
  INSERT INTO batch_tally VALUES
    (old.batch_id, old.status, old.latest, old.model_calls, old.cost_usd, -1),
    (new.batch_id, new.status, new.latest, new.model_calls, new.cost_usd, 1);
END;
CREATE TRIGGER run_removed AFTER DELETE ON runs
BEGIN
  INSERT INTO batch_tally VALUES (old.batch_id, old.status, old.latest, old.model_calls, old.cost_usd, -1);
END;

CREATE TABLE events (
  run_id TEXT NOT NULL,
  seq INTEGER NOT NULL,
  body TEXT NOT NULL,
  hash TEXT NOT NULL,
  PRIMARY KEY (run_id, seq)
) STRICT;
CREATE TRIGGER events_are_never_rewritten BEFORE UPDATE ON events
BEGIN
  SELECT RAISE(ABORT, 'events are never rewritten');
END;

CREATE TABLE daily_cost (day TEXT PRIMARY KEY, usd REAL NOT NULL) STRICT;

CREATE TABLE writes (
  id TEXT PRIMARY KEY,
  profile_id TEXT NOT NULL,
  account_id TEXT,
  account_label TEXT,
  run_id TEXT,
  batch_id TEXT,
  action_id TEXT,
  actor TEXT NOT NULL,
  permission TEXT NOT NULL,
  description TEXT NOT NULL,
  method TEXT NOT NULL,
  url TEXT NOT NULL,
  operation TEXT,
  fingerprint TEXT NOT NULL,
  at INTEGER NOT NULL,
  outcome TEXT NOT NULL,
  status INTEGER,
  settled TEXT
) STRICT;
CREATE INDEX writes_by_account ON writes (account_id, at);
CREATE INDEX writes_by_profile ON writes (profile_id, at);
CREATE INDEX writes_by_run ON writes (run_id);
CREATE INDEX writes_in_doubt ON writes (profile_id) WHERE outcome IN ('pending', 'unknown') AND settled IS NULL;

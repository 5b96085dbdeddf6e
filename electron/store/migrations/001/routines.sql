-- Versions outlive their task, so that undoing its deletion brings them back.
CREATE TABLE routine_versions (
  task_id TEXT NOT NULL,
  version INTEGER NOT NULL,
  routine TEXT NOT NULL,
  note TEXT NOT NULL,
  created_at INTEGER NOT NULL,
  PRIMARY KEY (task_id, version)
) STRICT;

-- The one run of a batch that a model may finish when a version of its routine drifts.
CREATE TABLE routine_repairs (
  batch_id TEXT NOT NULL,
  version INTEGER NOT NULL,
  run_id TEXT NOT NULL,
  state TEXT NOT NULL DEFAULT 'working' CHECK (state IN ('working', 'proposed', 'accepted', 'rejected')),
  routine TEXT,
  PRIMARY KEY (batch_id, version)
) STRICT;

-- A proposal lapses when its run is erased, or its routine gets another version some other way.
CREATE VIEW pending_repairs AS
SELECT routine_repairs.rowid AS number, batch_id, run_id, task_id, routine
FROM routine_repairs JOIN batches ON batches.id = batch_id LEFT JOIN tasks ON tasks.id = task_id
WHERE state = 'proposed' AND EXISTS (SELECT 1 FROM runs WHERE runs.id = run_id)
  AND version = coalesce(tasks.contract ->> '$.routine.version', batches.contract ->> '$.routine.version');

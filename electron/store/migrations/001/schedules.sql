CREATE TABLE schedules (
  id TEXT PRIMARY KEY,
  task_id TEXT NOT NULL,
  words TEXT NOT NULL,
  cron TEXT NOT NULL,
  timezone TEXT NOT NULL,
  -- The accounts, inputs and cost limit that each batch starts with.
  launch TEXT NOT NULL,
  enabled INTEGER NOT NULL,
  -- The first time that has not been dealt with. Null when the pattern has no more.
  due_at INTEGER
) STRICT;

CREATE TABLE schedule_firings (
  schedule_id TEXT NOT NULL,
  due_at INTEGER NOT NULL,
  outcome TEXT NOT NULL,
  batch_id TEXT,
  -- Empty until the batch is over.
  summary TEXT NOT NULL
) STRICT;
CREATE INDEX firings_by_schedule ON schedule_firings (schedule_id);

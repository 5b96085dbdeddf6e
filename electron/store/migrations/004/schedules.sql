-- The schedule that started a batch, and the time at which it was due. Null for any other batch.
ALTER TABLE batches ADD COLUMN schedule_id TEXT;
ALTER TABLE batches ADD COLUMN due_at INTEGER;
UPDATE batches SET schedule_id = firings.schedule_id, due_at = firings.due_at
FROM schedule_firings AS firings WHERE firings.batch_id = batches.id;

-- The value of `due_at` before the clock last went back.
ALTER TABLE schedules ADD COLUMN rewound_from INTEGER;

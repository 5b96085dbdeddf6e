ALTER TABLE writes ADD COLUMN effect TEXT;
ALTER TABLE writes ADD COLUMN part_of TEXT;
ALTER TABLE writes ADD COLUMN step_key TEXT;

-- Format 1 kept only the HTTP status, so that is the evidence for its writes.
UPDATE writes SET effect = CASE
  WHEN outcome = 'unknown' THEN 'unknown'
  WHEN outcome = 'answered' AND status < 400 THEN 'applied'
  WHEN outcome = 'answered' THEN 'rejected'
END;

DROP INDEX writes_in_doubt;
CREATE INDEX writes_unresolved ON writes (profile_id) WHERE (outcome = 'pending' OR effect = 'unknown') AND settled IS NULL;

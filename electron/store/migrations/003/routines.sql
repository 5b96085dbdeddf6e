-- No table changes. Routines and events gain keys and action kinds that format 2 rejects, so its releases must refuse this database.
SELECT 1;

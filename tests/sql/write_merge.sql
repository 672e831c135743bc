CREATE TABLE crew (id INT, name STRING, shifts INT DEFAULT 0);
INSERT INTO crew VALUES (1, 'Agent', 5), (2, 'Buyer', 0), (3, 'Clerk', 2), (NULL, 'Nobody', 1);
CREATE TABLE rota (id INT, name STRING, shifts INT);
INSERT INTO rota VALUES (1, 'Analyst', 1), (2, 'Buyer', -1), (4, 'Driver', 3), (NULL, 'Temp', 9);
MERGE INTO crew c USING rota r ON c.id = r.id
WHEN MATCHED AND r.shifts < 0 THEN DELETE
WHEN MATCHED THEN UPDATE SET name = r.name, c.shifts = c.shifts + r.shifts
WHEN NOT MATCHED AND id IS NOT NULL THEN INSERT (id, name) VALUES (id, name)
WHEN NOT MATCHED BY SOURCE AND id IS NULL THEN DELETE
WHEN NOT MATCHED BY SOURCE THEN UPDATE SET shifts = DEFAULT;
--> columns: num_affected_rows bigint | num_updated_rows bigint | num_deleted_rows bigint | num_inserted_rows bigint
--> 5 | 2 | 2 | 1

SELECT * FROM crew ORDER BY id;
--> 1 | Analyst | 6
--> 3 | Clerk | 0
--> 4 | Driver | 0

-- Each kind of clause alone.
MERGE INTO crew c USING rota r ON c.id = r.id WHEN NOT MATCHED THEN INSERT * EXCEPT (shifts);
--> 2 | 0 | 0 | 2

MERGE INTO crew c USING rota r ON c.id = r.id WHEN NOT MATCHED BY SOURCE THEN DELETE;
--> 2 | 0 | 2 | 0

WITH doubled AS (SELECT id, name, shifts * 2 AS shifts, 'extra' AS note FROM rota)
MERGE INTO crew USING doubled ON crew.id = doubled.id WHEN MATCHED THEN UPDATE SET *;
SELECT * FROM crew ORDER BY id;
--> 1 | Analyst | 2
--> 2 | Buyer | -2
--> 4 | Driver | 6

-- A condition runs only on the rows of its own kind.
MERGE INTO crew c USING (VALUES (1, 0), (9, 1)) r(id, n) ON c.id = r.id
WHEN MATCHED THEN UPDATE SET shifts = r.n
WHEN NOT MATCHED AND 1 / r.n > 5 THEN INSERT (id) VALUES (r.id);
--> 1 | 1 | 0 | 0

CREATE VIEW twice AS SELECT * FROM VALUES (4, 1), (4, 2) t(id, n);
--> ok

MERGE INTO crew c USING twice t ON c.id = t.id WHEN MATCHED THEN UPDATE SET shifts = t.n;
--> error: 21506 DELTA_MULTIPLE_SOURCE_ROW_MATCHING_TARGET_ROW_IN_MERGE id = 4

MERGE INTO crew c USING twice t ON c.id = t.id WHEN MATCHED AND t.n = 2 THEN UPDATE SET shifts = t.n;
--> 1 | 1 | 0 | 0

MERGE INTO crew c USING twice t ON c.id = t.id WHEN MATCHED THEN DELETE;
--> 1 | 0 | 1 | 0

MERGE INTO crew c USING (SELECT 1 AS id) t ON c.id = t.id WHEN MATCHED THEN UPDATE SET * EXCEPT (name, shifts);
--> 1 | 1 | 0 | 0

MERGE INTO crew c USING twice t ON c.id = t.id WHEN NOT MATCHED THEN INSERT *;
--> error: 42601 DELTA_MERGE_UNRESOLVED_EXPRESSION `name`

MERGE INTO crew c USING twice t ON c.id = t.id WHEN NOT MATCHED THEN INSERT (id) VALUES (c.id);
--> error: 42601 DELTA_MERGE_UNRESOLVED_EXPRESSION

MERGE INTO crew c USING twice t ON c.id = t.id WHEN MATCHED THEN UPDATE SET shifts = id;
--> error: 42704 AMBIGUOUS_REFERENCE

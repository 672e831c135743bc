-- Subqueries, CTEs, set operations and inline tables.

CREATE TEMP VIEW staff AS SELECT * FROM VALUES
  (1, 'Analyst', 'lab', 120, NULL), (2, 'Buyer', 'lab', 90, 1), (3, 'Clerk', 'shop', 90, 1), (4, 'Driver', 'shop', 60, 3), (5, 'Editor', NULL, NULL, 3)
  AS t(id, name, team, pay, boss);
CREATE TEMP VIEW teams AS SELECT * FROM VALUES ('lab', 2), ('shop', 1), ('yard', 0) AS t(team, floor);
--> ok

SELECT team, (SELECT count(*) FROM staff s WHERE s.team = t.team) FROM teams t;
--> lab | 2
--> shop | 2
--> yard | 0

SELECT name FROM staff s WHERE EXISTS (SELECT 1 FROM staff WHERE boss = s.id);
--> Analyst
--> Clerk

SELECT id FROM staff WHERE id NOT IN (SELECT boss FROM staff);
--> no rows

SELECT name FROM staff WHERE (team, pay) IN (SELECT team, max(pay) FROM staff GROUP BY team);
--> Analyst
--> Clerk

SELECT team, (SELECT max(floor) FROM teams t WHERE t.team = s.team) FROM staff s GROUP BY team;
--> lab | 2
--> shop | 1
--> NULL | NULL

SELECT team FROM staff s GROUP BY team HAVING EXISTS (SELECT 1 FROM teams WHERE floor = min(s.id));
--> lab

SELECT (SELECT max(floor) FROM teams WHERE floor < m['below']) FROM VALUES (map('below', 2)) AS t(m);
--> 1

SELECT (SELECT min(floor) FROM teams WHERE floor > boss) AS up, count(*) FROM staff GROUP BY (SELECT min(floor) FROM teams WHERE floor > boss);
--> NULL | 3
--> 2 | 2

-- A LIMIT ends a recursion that would not end, for each reader.
WITH RECURSIVE r(n) AS (SELECT 1 UNION ALL SELECT (SELECT n * 2 FROM r) FROM r) SELECT (SELECT sum(n) FROM (FROM r LIMIT 3)), (SELECT sum(n) FROM (FROM r LIMIT 4));
--> 7 | 15

SELECT (SELECT * FROM teams);
--> error: 42823 INVALID_SUBQUERY_EXPRESSION.SCALAR_SUBQUERY_RETURN_MORE_THAN_ONE_OUTPUT_COLUMN A scalar subquery must have one column, but this has 2.

SELECT (SELECT floor FROM teams);
--> error: 21000 SCALAR_SUBQUERY_TOO_MANY_ROWS A subquery that is used as a value returned more than one row.

SELECT 1 IN (SELECT * FROM teams);
--> error: 42K09 DATATYPE_MISMATCH.IN_SUBQUERY_LENGTH_MISMATCH IN has 1 values on its left, but its subquery has 2 columns.

WITH a(n) AS (SELECT 1), b AS (WITH a AS (SELECT n + 1 AS n FROM a) SELECT * FROM a) SELECT * FROM a, b;
--> 1 | 2

WITH unused AS (SELECT * FROM nowhere) SELECT 1;
--> error: 42P01 TABLE_OR_VIEW_NOT_FOUND The table or view `nowhere` does not exist.

WITH RECURSIVE chain(id, path) AS (SELECT id, name FROM staff WHERE boss IS NULL UNION ALL SELECT s.id, path || '/' || name FROM staff s JOIN chain c ON s.boss = c.id) SELECT path FROM chain;
--> Analyst
--> Analyst/Buyer
--> Analyst/Clerk
--> Analyst/Clerk/Driver
--> Analyst/Clerk/Editor

WITH RECURSIVE r(n) MAX RECURSION LEVEL 5 AS (SELECT 1 UNION ALL SELECT n + 1 FROM r) SELECT max(n) FROM r;
--> error: 42836 RECURSION_LEVEL_LIMIT_EXCEEDED The recursion did not end within 5 levels. Raise the limit with MAX RECURSION LEVEL.

WITH RECURSIVE r(n) AS (SELECT n FROM r UNION ALL SELECT 1) SELECT * FROM r;
--> error: 42836 INVALID_RECURSIVE_CTE A recursive CTE must be a UNION ALL of which only the last input reads the CTE.

WITH RECURSIVE r(n) AS (SELECT 1 UNION ALL SELECT max(n) FROM r) SELECT * FROM r;
--> error: 42836 INVALID_RECURSIVE_REFERENCE.PLACE A CTE cannot read itself under an aggregate, a window or an ORDER BY, or on the optional side of a join.

WITH RECURSIVE r(n) AS (SELECT 1 UNION ALL SELECT n + 1L FROM r WHERE n < 3) SELECT * FROM r;
--> error: 42825 CANNOT_MERGE_INCOMPATIBLE_DATA_TYPE A column of the recursive CTE starts as INT, but its next rows are BIGINT. Cast the first value.

SELECT 1 AS n UNION SELECT 1.0 UNION SELECT 2.5 ORDER BY n DESC;
--> columns: n decimal(11,1)
--> 2.5
--> 1.0

SELECT team FROM staff INTERSECT SELECT team FROM staff WHERE id > 2;
--> shop
--> NULL

SELECT * FROM VALUES 1, 1, 1, NULL, NULL EXCEPT ALL SELECT * FROM VALUES 1, NULL;
--> NULL
--> 1
--> 1

SELECT * FROM VALUES 1, 1, 1, 2 INTERSECT ALL SELECT * FROM VALUES 1, 1, 3;
--> 1
--> 1

SELECT 1 UNION SELECT 1, 2;
--> error: 42826 NUM_COLUMNS_MISMATCH The inputs of UNION have 1 and 2 columns.

SELECT 1 UNION SELECT DATE '2024-01-01';
--> error: 42825 INCOMPATIBLE_COLUMN_TYPE Column 1 of UNION is INT in one input and DATE in another.

VALUES (1, NULL), (2.5, 'b');
--> columns: col1 decimal(11,1) | col2 string
--> 1.0 | NULL
--> 2.5 | b

VALUES (1), ('a');
--> error: 42000 INVALID_INLINE_TABLE.INCOMPATIBLE_TYPES_IN_INLINE_TABLE The values of `col1` have no common type.

VALUES (1), (1, 2);
--> error: 42000 INVALID_INLINE_TABLE.NUM_COLUMNS_MISMATCH Row 2 of VALUES has 2 columns instead of 1.

SELECT * FROM range(10, 0, -4) AS r(n);
--> 10
--> 6
--> 2

SELECT (SELECT count(*) FROM staff TABLESAMPLE (2 ROWS)), (SELECT count(*) FROM staff TABLESAMPLE (100 PERCENT));
--> 2 | 5

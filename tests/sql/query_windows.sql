-- Where window functions may stand, their frames, and QUALIFY.

CREATE TEMP VIEW staff AS SELECT * FROM VALUES
  (1, 'Analyst', 'lab', 120, NULL), (2, 'Buyer', 'lab', 90, 1), (3, 'Clerk', 'shop', 90, 1), (4, 'Driver', 'shop', 60, 3), (5, 'Editor', NULL, NULL, 3)
  AS t(id, name, team, pay, boss);
CREATE TEMP VIEW teams AS SELECT * FROM VALUES ('lab', 2), ('shop', 1), ('yard', 0) AS t(team, floor);
--> ok

SELECT id, sum(pay) OVER w, rank() OVER w FROM staff WINDOW w AS (ORDER BY pay DESC);
--> 1 | 120 | 1
--> 2 | 300 | 2
--> 3 | 300 | 2
--> 4 | 360 | 4
--> 5 | 360 | 5

SELECT id, sum(pay) OVER (ORDER BY id ROWS BETWEEN 1 PRECEDING AND 1 FOLLOWING) FROM staff;
--> 1 | 210
--> 2 | 300
--> 3 | 240
--> 4 | 150
--> 5 | 60

SELECT id, count(*) OVER (ORDER BY pay DESC RANGE 30 PRECEDING) FROM staff;
--> 1 | 1
--> 2 | 3
--> 3 | 3
--> 4 | 3
--> 5 | 1

SELECT x, count(*) OVER (ORDER BY x RANGE BETWEEN CURRENT ROW AND 1 FOLLOWING) FROM VALUES 9.9, 9.0, 7.5 AS t(x);
--> 7.5 | 1
--> 9.0 | 2
--> 9.9 | 1

SELECT d, count(*) OVER (ORDER BY d RANGE INTERVAL 1 MONTH PRECEDING) FROM VALUES DATE '2024-01-31', DATE '2024-02-29', DATE '2024-03-31' AS t(d);
--> 2024-01-31 | 1
--> 2024-02-29 | 2
--> 2024-03-31 | 2

SELECT team, sum(pay) * 100 div sum(sum(pay)) OVER () FROM staff GROUP BY team HAVING count(*) > 1;
--> lab | 58
--> shop | 41

SELECT name, row_number() OVER (ORDER BY id DESC) AS place FROM staff ORDER BY place LIMIT 1;
--> Editor | 1

SELECT name FROM staff QUALIFY row_number() OVER (PARTITION BY team ORDER BY pay DESC) = 1;
--> Editor
--> Analyst
--> Clerk

SELECT team, sum(pay) AS total, rank() OVER (ORDER BY sum(pay) DESC) AS place FROM staff GROUP BY team QUALIFY place = 2 AND total > 0;
--> shop | 150 | 2

SELECT team FROM staff GROUP BY team QUALIFY count(*) = rank() OVER (ORDER BY team);
--> error: 42903 QUALIFY_AGGREGATE_NOT_ALLOWED QUALIFY cannot hold the aggregate count(*). Use HAVING, or its alias in the select list.

SELECT name FROM staff QUALIFY id = 1;
--> error: 42903 QUALIFY_REQUIRES_WINDOW_FUNCTION QUALIFY needs a window function, in its condition or in the select list.

SELECT name FROM staff WHERE rank() OVER (ORDER BY id) = 1;
--> error: 42903 INVALID_WHERE_CONDITION WHERE cannot hold the aggregate or window function rank() OVER (ORDER BY id). Use HAVING or QUALIFY.

SELECT rank() FROM staff;
--> error: 42601 WINDOW_FUNCTION_WITHOUT_OVER_CLAUSE `rank` needs an OVER clause.

SELECT abs(id) OVER () FROM staff;
--> error: 42P20 UNSUPPORTED_EXPR_FOR_WINDOW `abs` is no aggregate or window function, so it cannot take OVER.

SELECT sum(id) OVER w FROM staff;
--> error: 42P20 MISSING_WINDOW_SPECIFICATION No WINDOW clause defines `w`.

SELECT sum(id) OVER (ORDER BY id, pay RANGE 1 PRECEDING) FROM staff;
--> error: 42K09 DATATYPE_MISMATCH.RANGE_FRAME_MULTI_ORDER A RANGE frame with an offset needs exactly one ORDER BY key.

SELECT sum(id) OVER (ORDER BY id ROWS BETWEEN 2 FOLLOWING AND 1 FOLLOWING) FROM staff;
--> error: 42K09 DATATYPE_MISMATCH.SPECIFIED_WINDOW_FRAME_WRONG_COMPARISON The frame ends before it starts.

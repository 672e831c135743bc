-- GROUP BY, HAVING, DISTINCT and ORDER BY.

CREATE TEMP VIEW staff AS SELECT * FROM VALUES
  (1, 'Analyst', 'lab', 120, NULL), (2, 'Buyer', 'lab', 90, 1), (3, 'Clerk', 'shop', 90, 1), (4, 'Driver', 'shop', 60, 3), (5, 'Editor', NULL, NULL, 3)
  AS t(id, name, team, pay, boss);
CREATE TEMP VIEW teams AS SELECT * FROM VALUES ('lab', 2), ('shop', 1), ('yard', 0) AS t(team, floor);
--> ok

SELECT team, count(*), count(pay), sum(pay) FROM staff GROUP BY team;
--> lab | 2 | 2 | 210
--> shop | 2 | 2 | 150
--> NULL | 1 | 0 | NULL

SELECT upper(team) AS t, max(pay) FROM staff GROUP BY t HAVING t IS NOT NULL;
--> LAB | 120
--> SHOP | 90

SELECT pay div 100, count(1) FROM staff GROUP BY 1;
--> 1 | 1
--> 0 | 3
--> NULL | 1

SELECT team, pay > 80, count(*) + 1 FROM staff GROUP BY ALL;
--> lab | true | 3
--> shop | true | 2
--> shop | false | 2
--> NULL | NULL | 2

SELECT 1 + boss FROM staff GROUP BY boss + 1;
--> NULL
--> 2
--> 4

SELECT name, count(*) FROM staff GROUP BY team;
--> error: 42803 MISSING_AGGREGATION `name` is neither grouped nor aggregated. Add it to GROUP BY, or use `any_value`.

SELECT name, count(*) FROM staff;
--> error: 42803 MISSING_GROUP_BY The query aggregates without GROUP BY, so it cannot also select `name`.

SELECT id + count(*) FROM staff GROUP BY ALL;
--> error: 42803 UNRESOLVED_ALL_IN_GROUP_BY GROUP BY ALL cannot tell what to group by. List the expressions.

SELECT team, count(*) FROM staff GROUP BY 2;
--> error: 42903 GROUP_BY_POS_AGGREGATE GROUP BY 2 names the aggregate count(*).

SELECT team FROM staff GROUP BY 3;
--> error: 42805 GROUP_BY_POS_OUT_OF_RANGE GROUP BY 3 is outside the select list, which has 1 columns.

SELECT sum(max(pay)) FROM staff;
--> error: 42607 NESTED_AGGREGATE_FUNCTION An aggregate cannot take an aggregate or a window function. Compute the inner one in a subquery.

SELECT id FROM staff WHERE sum(pay) > 0;
--> error: 42903 INVALID_WHERE_CONDITION WHERE cannot hold the aggregate or window function sum(pay). Use HAVING or QUALIFY.

SELECT 'some' FROM staff HAVING count(*) > 2;
--> some

-- In HAVING, a name means the column only if grouping kept it.
SELECT sum(pay) AS pay FROM staff GROUP BY team HAVING pay > 200 AND min(pay) = 90;
--> 210

SELECT boss + 1 AS boss FROM staff GROUP BY boss + 1 HAVING boss + 1 = 2;
--> 2

SELECT boss + 1 AS boss FROM staff GROUP BY boss + 1 HAVING boss = 4;
--> 4

SELECT count(*) FROM staff GROUP BY team HAVING pay > 1;
--> error: 42703 UNRESOLVED_COLUMN.WITH_SUGGESTION No column, variable or parameter is named `pay`. The nearest columns are `count(1)`.

-- The order of a map's entries does not part groups.
SELECT m, count(*) FROM VALUES (map(1, 'a', 2, 'b')), (map(2, 'b', 1, 'a')), (NULL) AS t(m) GROUP BY m;
--> {1 -> a, 2 -> b} | 2
--> NULL | 1

-- Grouping sets.
SELECT team, boss, sum(pay), grouping(boss), grouping_id() FROM staff WHERE id < 5 GROUP BY ROLLUP (team, boss);
--> lab | NULL | 120 | 0 | 0
--> lab | 1 | 90 | 0 | 0
--> shop | 1 | 90 | 0 | 0
--> shop | 3 | 60 | 0 | 0
--> lab | NULL | 210 | 1 | 1
--> shop | NULL | 150 | 1 | 1
--> NULL | NULL | 360 | 1 | 3

SELECT team, count(team) FROM staff GROUP BY CUBE (team) HAVING grouping(team) = 1;
--> NULL | 4

SELECT team, count(*) FROM staff WHERE team = 'lab' GROUP BY GROUPING SETS ((team), (team), ());
--> lab | 2
--> lab | 2
--> NULL | 2

SELECT grouping(boss) FROM staff GROUP BY ROLLUP (team);
--> error: 42803 GROUPING_COLUMN_MISMATCH The argument of grouping(boss) is not in GROUP BY.

-- Spans of time.
SELECT window(timestamp_seconds(pay), '1 minute'), window.start, count(*) FROM staff GROUP BY window(timestamp_seconds(pay), '1 minute');
--> {1970-01-01 00:02:00, 1970-01-01 00:03:00} | 1970-01-01 00:02:00 | 1
--> {1970-01-01 00:01:00, 1970-01-01 00:02:00} | 1970-01-01 00:01:00 | 3

SELECT team, session_window, count(*) FROM staff GROUP BY team, session_window(timestamp_seconds(pay), if(team = 'lab', '30 seconds', '29 seconds'));
--> lab | {1970-01-01 00:01:30, 1970-01-01 00:02:30} | 2
--> shop | {1970-01-01 00:01:00, 1970-01-01 00:01:29} | 1
--> shop | {1970-01-01 00:01:30, 1970-01-01 00:01:59} | 1

-- Ordering.
SELECT name, -id AS id FROM staff ORDER BY id LIMIT 2;
--> Editor | -5
--> Driver | -4

SELECT name FROM staff ORDER BY pay DESC NULLS FIRST, 1 DESC LIMIT 3 OFFSET 1;
--> Analyst
--> Clerk
--> Buyer

SELECT team FROM staff GROUP BY team ORDER BY sum(pay);
--> NULL
--> shop
--> lab

SELECT pay, name FROM staff ORDER BY ALL DESC LIMIT 3;
--> 120 | Analyst
--> 90 | Clerk
--> 90 | Buyer

SELECT DISTINCT s.pay FROM staff s ORDER BY -s.pay;
--> NULL
--> 120
--> 90
--> 60

SELECT DISTINCT pay FROM staff ORDER BY id;
--> error: 42703 UNRESOLVED_COLUMN.WITH_SUGGESTION No column, variable or parameter is named `id`. The nearest columns are `pay`.

SELECT name FROM staff ORDER BY 2;
--> error: 42805 ORDER_BY_POS_OUT_OF_RANGE ORDER BY 2 is outside the select list, which has 1 columns.

SELECT name FROM staff LIMIT -1;
--> error: 42K0E INVALID_LIMIT_LIKE_EXPRESSION.IS_NEGATIVE The LIMIT must not be negative, but is -1.

SELECT DISTINCT map(1, 2);
--> error: 0A000 UNSUPPORTED_FEATURE.SET_OPERATION_ON_MAP_TYPE DISTINCT and set operations cannot compare `map(1, 2)`, which is MAP<INT, INT>.

-- An aggregate may read grouping: each row knows its set.
SELECT k, sum(grouping(k)), sum(v + grouping_id()), sum(v) FILTER (WHERE grouping(k) = 1) FROM VALUES (1, 1), (2, 2) t(k, v) GROUP BY ROLLUP (k) ORDER BY k;
--> NULL | 2 | 5 | 3
--> 1 | 0 | 1 | NULL
--> 2 | 0 | 2 | NULL
SELECT sum(grouping(k)) FROM VALUES (1) t(k) GROUP BY k;
--> error: 42K0E UNSUPPORTED_GROUPING_EXPRESSION `grouping` and `grouping_id` need ROLLUP, CUBE or GROUPING SETS.

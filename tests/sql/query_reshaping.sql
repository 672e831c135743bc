-- PIVOT, UNPIVOT, generators and pipe syntax.

CREATE TEMP VIEW staff AS SELECT * FROM VALUES
  (1, 'Analyst', 'lab', 120, NULL), (2, 'Buyer', 'lab', 90, 1), (3, 'Clerk', 'shop', 90, 1), (4, 'Driver', 'shop', 60, 3), (5, 'Editor', NULL, NULL, 3)
  AS t(id, name, team, pay, boss);
CREATE TEMP VIEW teams AS SELECT * FROM VALUES ('lab', 2), ('shop', 1), ('yard', 0) AS t(team, floor);
--> ok

SELECT * FROM (SELECT boss, team, pay FROM staff) PIVOT (sum(pay) FOR team IN ('lab', 'shop' AS store));
--> columns: boss int | lab bigint | store bigint
--> NULL | 120 | NULL
--> 1 | 90 | 90
--> 3 | NULL | 60

SELECT * FROM (SELECT team, pay FROM staff) PIVOT (count(*) AS n, max(pay) AS top FOR team IN ('lab', 'yard'));
--> columns: lab_n bigint | lab_top int | yard_n bigint | yard_top int
--> 2 | 120 | NULL | NULL

SELECT * FROM (SELECT team, boss, name FROM staff) PIVOT (max(name) FOR (team, boss) IN (('shop', 1), ('shop', 3) AS low));
--> columns: {shop, 1} string | low string
--> Clerk | Driver

SELECT * FROM staff PIVOT (sum(pay) FOR team IN (name));
--> error: 42K08 NON_LITERAL_PIVOT_VALUES The PIVOT value name must be a constant.

SELECT * FROM (SELECT name, pay, boss FROM staff WHERE id < 3) UNPIVOT (n FOR kind IN (pay, boss AS chief));
--> columns: name string | kind string | n int
--> Analyst | pay | 120
--> Buyer | pay | 90
--> Buyer | chief | 1

SELECT * FROM VALUES (1, 2, NULL, NULL) AS t(a, b, c, d) UNPIVOT INCLUDE NULLS ((x, y) FOR pair IN ((a, b), (c, d)));
--> a_b | 1 | 2
--> c_d | NULL | NULL

SELECT * FROM staff UNPIVOT (v FOR k IN (id, name));
--> error: 42K09 UNPIVOT_VALUE_DATA_TYPE_MISMATCH The columns that UNPIVOT stacks need a common type, but are INT and STRING.

SELECT team, posexplode(array(floor, 9)) AS (i, v), v + 1 AS next FROM teams WHERE floor = 1;
--> columns: team string | i int | v int | next int
--> shop | 0 | 1 | 2
--> shop | 1 | 9 | 10

SELECT explode(array(min(floor), max(floor))) FROM teams;
--> 0
--> 2

SELECT team, x FROM teams LATERAL VIEW OUTER explode(array_repeat(team, floor)) e AS x;
--> lab | lab
--> lab | lab
--> shop | shop
--> yard | NULL

SELECT team, e.x FROM teams, LATERAL explode(array_repeat(floor, floor)) AS e(x);
--> lab | 2
--> lab | 2
--> shop | 1

SELECT 1 + explode(array(1));
--> error: 42K0E UNSUPPORTED_GENERATOR.NESTED_IN_EXPRESSIONS `explode` makes rows, so it must be a whole item of a select list or stand in a FROM clause.

SELECT posexplode(array(1)) AS x;
--> error: 42802 UDTF_ALIAS_NUMBER_MISMATCH The function gives 2 columns, but is given the names `x`.

FROM staff |> WHERE pay > 60 |> EXTEND pay * 2 AS twice |> AGGREGATE sum(twice) AS total GROUP BY team |> ORDER BY total;
--> shop | 180
--> lab | 420

FROM teams t |> SET floor = floor + 1 |> EXTEND upper(t.team) AS loud |> DROP team;
--> 3 | LAB
--> 2 | SHOP
--> 1 | YARD

FROM staff |> JOIN teams USING (team) |> WHERE teams.team = 'lab' |> SELECT name |> AS lab |> SELECT lab.name;
--> Analyst
--> Buyer

FROM staff |> SELECT max(id);
--> error: 0A000 PIPE_OPERATOR_CONTAINS_AGGREGATE_FUNCTION |> SELECT cannot hold the aggregate max(id). Use |> AGGREGATE.

FROM staff |> AGGREGATE id;
--> error: 0A000 PIPE_OPERATOR_AGGREGATE_EXPRESSION_CONTAINS_NO_AGGREGATE_FUNCTION id holds no aggregate. Move it to the GROUP BY of |> AGGREGATE.

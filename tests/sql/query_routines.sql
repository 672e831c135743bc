-- Views and SQL functions, which are inlined, and the arguments of calls.

CREATE TEMP VIEW staff AS SELECT * FROM VALUES
  (1, 'Analyst', 'lab', 120, NULL), (2, 'Buyer', 'lab', 90, 1), (3, 'Clerk', 'shop', 90, 1), (4, 'Driver', 'shop', 60, 3), (5, 'Editor', NULL, NULL, 3)
  AS t(id, name, team, pay, boss);
CREATE TEMP VIEW teams AS SELECT * FROM VALUES ('lab', 2), ('shop', 1), ('yard', 0) AS t(team, floor);
--> ok

CREATE TEMP FUNCTION bonus(pay INT, rate DOUBLE DEFAULT 0.5) RETURNS INT RETURN pay * rate;
--> ok

CREATE TEMP FUNCTION size_of(team STRING) RETURN SELECT count(*) FROM staff s WHERE s.team = size_of.team;
--> ok

CREATE TEMP FUNCTION members(wanted STRING) RETURNS TABLE (who STRING, pay BIGINT) RETURN SELECT name, pay FROM staff WHERE team = wanted;
--> ok

CREATE TEMP FUNCTION spread(x DOUBLE) RETURN x - x;
--> ok

SELECT bonus(10) AS a, bonus(10, 2) AS b, bonus(rate => 0.1, pay => 30) AS c;
--> columns: a int | b int | c int
--> 5 | 20 | 3

SELECT team, bonus(sum(pay)) FROM staff GROUP BY team;
--> lab | 105
--> shop | 75
--> NULL | NULL

SELECT team, size_of(team) FROM teams;
--> lab | 2
--> shop | 2
--> yard | 0

SELECT spread(rand());
--> 0.0

SELECT * FROM members('lab');
--> columns: who string | pay bigint
--> Analyst | 120
--> Buyer | 90

SELECT team, who FROM teams, LATERAL members(team) WHERE pay = 90;
--> lab | Buyer
--> shop | Clerk

SELECT bonus();
--> error: 42605 WRONG_NUM_ARGS.WITHOUT_SUGGESTION `bonus` takes 2 arguments, but got 0.

SELECT bonus(1, pay => 2);
--> error: 4274K DUPLICATE_ROUTINE_PARAMETER_ASSIGNMENT.BOTH_POSITIONAL_AND_NAMED The call of `bonus` gives `pay` both by position and by name.

SELECT bonus(1, speed => 2);
--> error: 4274K UNRECOGNIZED_PARAMETER_NAME `bonus` has no parameter `speed`. It has `pay`, `rate`.

SELECT members('lab');
--> error: 42887 NOT_A_SCALAR_FUNCTION `members` gives a table. Call it in a FROM clause.

SELECT * FROM bonus(1);
--> error: 42887 NOT_A_TABLE_FUNCTION `bonus` gives a value, so it cannot stand in a FROM clause.

SELECT uper('a');
--> error: 42883 UNRESOLVED_ROUTINE No function is named `uper`.

SELECT abs(DISTINCT 1);
--> error: 42000 INVALID_SQL_SYNTAX.FUNCTION_WITH_UNSUPPORTED_SYNTAX `abs` cannot be called with DISTINCT.

SELECT abs(x -> x);
--> error: 42K0D INVALID_LAMBDA_FUNCTION_CALL.NON_HIGHER_ORDER_FUNCTION A lambda can only be an argument of a higher-order function, such as `transform`.

SELECT nvl2(pay, 100 div pay, 1 div 0), nullif(id, 1) FROM staff WHERE id = 1;
--> 0 | NULL

-- A definition sees the session's variables, never its caller's.
DECLARE rate = 2;
CREATE TEMP FUNCTION scaled(x INT) RETURN x * rate;
BEGIN DECLARE rate = 10; SELECT scaled(1), rate; END;
--> 2 | 10

-- A view keeps its columns when its table gains others.
CREATE TABLE parts (id INT);
INSERT INTO parts VALUES (1);
CREATE VIEW all_parts AS SELECT * FROM parts;
ALTER TABLE parts ADD COLUMN size INT;
--> ok

SELECT default.all_parts.* FROM all_parts;
--> columns: id int
--> 1

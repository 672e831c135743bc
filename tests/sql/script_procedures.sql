CREATE PROCEDURE split_bill(total DECIMAL(8,2), OUT share DECIMAL(8,2), INOUT calls INT, people INT DEFAULT 2) AS BEGIN
  SET calls = calls + 1;
  SET split_bill.share = coalesce(share, total / people);
END;
DECLARE each STRING DEFAULT '-1';
DECLARE calls INT DEFAULT 0;
--> ok

CALL split_bill('10', each, calls, 3);
SELECT each, calls;
--> 3.33 | 1

CALL split_bill(9, calls => calls, share => each);
CALL default.split_bill(each, each, calls, DEFAULT);
SELECT each, calls;
--> 2.25 | 3

-- Outputs are written only if the call succeeds.
CALL split_bill(1, each, calls, 0);
--> error: 22012 DIVIDE_BY_ZERO

SELECT each, calls;
--> 2.25 | 3

CALL split_bill(1, each, calls + 1);
--> error: 42886 OUTPUT_ARGUMENT_NOT_VARIABLE

CALL split_bill(1, each);
--> error: 4274K REQUIRED_PARAMETER_NOT_FOUND

CALL split_bill(DEFAULT, each, calls);
--> error: 4274K REQUIRED_PARAMETER_NOT_FOUND

CALL split_bill(1, each, calls, 2, 3);
--> error: 42605 WRONG_NUM_ARGS

CALL split_bill(1, each, calls, tip => 2);
--> error: 4274K UNRECOGNIZED_PARAMETER_NAME

CALL split_bill(1, each, calls, total => 2);
--> error: 4274K DUPLICATE_ROUTINE_PARAMETER_ASSIGNMENT

CALL split_bil(1);
--> error: 42883 ROUTINE_NOT_FOUND

-- Each level of a recursion has its own variables and cursors.
CREATE PROCEDURE fib(n INT, OUT result BIGINT) AS BEGIN
  DECLARE a, b BIGINT;
  DECLARE below CURSOR FOR SELECT n - 1 - id FROM range(2) ORDER BY id;
  SET result = n;
  IF n > 1 THEN
    OPEN below;
    FETCH below INTO a; CALL fib(a, a);
    FETCH below INTO b; CALL fib(b, b);
    SET result = a + b;
  END IF;
END;
CALL fib(12, calls);
SELECT calls;
--> 144

CREATE PROCEDURE dive(n INT) AS BEGIN IF n > 1 THEN CALL dive(n - 1); ELSE SELECT 'bottom'; END IF; END;
CALL dive(65);
--> error: 54038 CALL_DEPTH_EXCEEDED

CALL dive(64);
--> bottom

-- A body cannot see its caller's locals, but its errors reach the caller's handlers.
CREATE PROCEDURE peek() AS BEGIN SELECT secret; SELECT 'not reached'; END;
BEGIN
  DECLARE secret INT DEFAULT 1;
  DECLARE trail STRING DEFAULT '';
  DECLARE CONTINUE HANDLER FOR UNRESOLVED_COLUMN SET trail = 'hidden';
  CALL peek();
  SELECT trail;
END;
--> hidden

-- A call finds the procedure of the moment.
BEGIN
  DECLARE trail, word STRING DEFAULT '';
  FOR SELECT id FROM range(3) ORDER BY id DO
    EXECUTE IMMEDIATE 'CREATE OR REPLACE PROCEDURE speak(OUT word STRING) AS BEGIN SET word = ' || id || '; END';
    CALL IDENTIFIER('sp' || 'eak')(word);
    SET trail = trail || word;
  END FOR;
  SELECT trail;
END;
--> 012

CREATE PROCEDURE redeclare(OUT n INT) AS BEGIN EXECUTE IMMEDIATE 'DECLARE calls STRING'; SET n = 8; END;
CALL redeclare(calls);
SELECT calls;
--> columns: calls string
--> 8

-- INVOKER looks names up where it is called, DEFINER where it was made.
CREATE TABLE signs AS SELECT 'home' AS place;
CREATE PROCEDURE by_invoker(OUT found STRING) SQL SECURITY INVOKER AS BEGIN SET found = (SELECT place FROM signs); END;
CREATE PROCEDURE by_definer(OUT found STRING) SQL SECURITY DEFINER AS BEGIN SET found = (SELECT place FROM signs); END;
CREATE SCHEMA away;
USE away;
CREATE TABLE signs AS SELECT 'away' AS place;
CALL default.by_invoker(each);
CALL default.by_definer(calls);
SELECT each, calls, current_schema();
--> away | home | away

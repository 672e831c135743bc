DECLARE trail, state, name, message STRING;
--> ok

SIGNAL SQLSTATE '45k01' SET MESSAGE_TEXT = 'only ' || 3 || ' <left>';
--> error: 45K01 USER_RAISED_EXCEPTION only 3 <left>

BEGIN DECLARE too_cold CONDITION; SIGNAL too_cold SET MESSAGE_TEXT = -4; END;
--> error: 45000 TOO_COLD -4

SIGNAL USER_RAISED_EXCEPTION SET MESSAGE_ARGUMENTS = map('errorMessage', 'from a map');
--> error: P0001 USER_RAISED_EXCEPTION from a map

SIGNAL DIVIDE_BY_ZERO SET MESSAGE_TEXT = 'no shares';
--> error: 22012 DIVIDE_BY_ZERO no shares

SIGNAL no_such_condition;
--> error: 42704 CONDITION_NOT_FOUND

BEGIN DECLARE EXIT HANDLER FOR no_such_condition SELECT 1; END;
--> error: 42K0Q INVALID_HANDLER_DECLARATION.CONDITION_NOT_FOUND

-- A handler may name a condition that only Spark or Delta raises.
BEGIN DECLARE EXIT HANDLER FOR DELTA_CONCURRENT_APPEND, CANNOT_DECODE_URL SELECT 'caught'; SIGNAL CANNOT_DECODE_URL; END;
--> caught

-- Within a block: subclass, name, state, NOT FOUND, SQLEXCEPTION.
SET trail = '';
BEGIN
  DECLARE frost CONDITION FOR SQLSTATE '45010';
  DECLARE hail CONDITION FOR SQLSTATE '45010';
  DECLARE CONTINUE HANDLER FOR SQLEXCEPTION SET trail = trail || 'any ';
  DECLARE CONTINUE HANDLER FOR NOT FOUND SET trail = trail || 'none ';
  DECLARE CONTINUE HANDLER FOR SQLSTATE '45010', SQLSTATE '42703' SET trail = trail || 'state ';
  DECLARE CONTINUE HANDLER FOR frost, UNRESOLVED_COLUMN SET trail = trail || 'name ';
  DECLARE CONTINUE HANDLER FOR UNRESOLVED_COLUMN.WITHOUT_SUGGESTION SET trail = trail || 'sub ';
  SELECT missing;
  SELECT missing FROM range(1);
  SIGNAL frost;
  SIGNAL hail;
  SIGNAL SQLSTATE '02555';
  SELECT 1 / 0;
END;
SELECT trim(trail);
--> sub name name state none any

BEGIN DECLARE EXIT HANDLER FOR SQLEXCEPTION SELECT 'caught'; SIGNAL SQLSTATE '02555'; END;
--> error: 02555

-- The innermost block wins, and EXIT leaves only that block.
SET trail = '';
BEGIN
  DECLARE EXIT HANDLER FOR DIVIDE_BY_ZERO SET trail = trail || 'outer ';
  BEGIN
    DECLARE EXIT HANDLER FOR SQLEXCEPTION SET trail = trail || 'inner ';
    LOOP BEGIN SELECT 1 / 0; END; END LOOP;
  END;
  SET trail = trail || 'after';
END;
SELECT trail;
--> inner after

-- CONTINUE resumes after the failed statement; a failed test skips the whole IF, CASE or loop.
SET trail = '';
BEGIN
  DECLARE zero INT DEFAULT 0;
  DECLARE CONTINUE HANDLER FOR DIVIDE_BY_ZERO SET trail = trail || '!';
  IF true THEN SET trail = 1 / zero; SET trail = trail || 'a'; END IF;
  IF false THEN SET trail = 'x'; ELSEIF 1 / zero > 0 THEN SET trail = 'x'; ELSE SET trail = 'x'; END IF;
  CASE 1 / zero WHEN 1 THEN SET trail = 'x'; ELSE SET trail = 'x'; END CASE;
  WHILE 1 / zero > 0 DO SET trail = 'x'; END WHILE;
  REPEAT SET trail = trail || 'b'; UNTIL 1 / zero > 0 END REPEAT;
  FOR SELECT 1 / zero DO SET trail = 'x'; END FOR;
  FOR SELECT id FROM range(2) DO SET trail = trail || 'c'; SET zero = 1 div zero; END FOR;
END;
SELECT trail;
--> !a!!!b!!c!c!

-- An error in a handler passes over the handlers of its own block.
SET trail = '';
BEGIN
  DECLARE EXIT HANDLER FOR SQLSTATE '45002' SET trail = trail || 'outer';
  BEGIN
    DECLARE CONTINUE HANDLER FOR SQLSTATE '45002' SET trail = trail || 'sibling';
    DECLARE CONTINUE HANDLER FOR SQLSTATE '45001' BEGIN SET trail = trail || 'first '; SIGNAL SQLSTATE '45002'; END;
    SIGNAL SQLSTATE '45001';
  END;
END;
SELECT trail;
--> first outer

BEGIN
  DECLARE CONTINUE HANDLER FOR SQLEXCEPTION BEGIN SET trail = 'ran once'; RESIGNAL; END;
  WHILE true DO BEGIN SELECT CAST('twelve' AS INT); END; END WHILE;
END;
--> error: 22018 CAST_INVALID_INPUT twelve

SELECT trail;
--> ran once

-- A handler covers the declarations before it; the variable whose DEFAULT failed is NULL.
BEGIN DECLARE n INT DEFAULT 1 / 0; DECLARE EXIT HANDLER FOR SQLEXCEPTION SELECT 'caught', n; END;
--> caught | NULL

-- Diagnostics are those of the innermost running handler.
BEGIN
  DECLARE late CONDITION FOR SQLSTATE '45020';
  DECLARE line INT;
  DECLARE args MAP<STRING, STRING>;
  DECLARE EXIT HANDLER FOR late BEGIN
    BEGIN
      DECLARE EXIT HANDLER FOR SQLEXCEPTION GET DIAGNOSTICS CONDITION 1 trail = CONDITION_IDENTIFIER;
      SELECT 1 / 0;
    END;
    GET DIAGNOSTICS CONDITION 1 state = RETURNED_SQLSTATE, name = CONDITION_IDENTIFIER, message = MESSAGE_TEXT,
      args = MESSAGE_ARGUMENTS, line = LINE_NUMBER;
    SELECT trail, state, name, message, args, line > 0;
  END;
  SIGNAL late SET MESSAGE_TEXT = 'the ferry left an hour ago';
END;
--> DIVIDE_BY_ZERO | 45020 | LATE | the ferry left an hour ago | {MESSAGE_TEXT -> the ferry left an hour ago} | true

RESIGNAL;
--> error: 0K000 RESIGNAL_OUTSIDE_HANDLER

GET DIAGNOSTICS CONDITION 1 message = MESSAGE_TEXT;
--> error: 0Z002 DIAGNOSTICS_OUTSIDE_HANDLER

-- ROW_COUNT belongs to the statement just before.
CREATE TABLE jars (n INT);
CREATE PROCEDURE add_jar() AS BEGIN INSERT INTO jars VALUES (0); END;
BEGIN
  DECLARE inserted, overwritten, dynamic, cleared, called BIGINT;
  INSERT INTO jars VALUES (1), (2), (3);
  GET DIAGNOSTICS inserted = ROW_COUNT;
  GET DIAGNOSTICS cleared = ROW_COUNT;
  IF true THEN INSERT OVERWRITE jars VALUES (4), (5); END IF;
  GET DIAGNOSTICS overwritten = ROW_COUNT;
  EXECUTE IMMEDIATE 'DELETE FROM jars WHERE n = 4';
  GET DIAGNOSTICS dynamic = ROW_COUNT;
  CALL add_jar();
  GET DIAGNOSTICS called = ROW_COUNT;
  SELECT inserted, cleared, overwritten, dynamic, called;
END;
--> 3 | NULL | 2 | 1 | NULL

CREATE TABLE boats (id INT, port STRING, tons INT);
INSERT INTO boats VALUES (1, 'Bergen', 40), (2, 'Split', 15), (3, 'Bergen', 25), (4, 'Busan', 90);
--> ok

-- OPEN fixes the rows, and a FETCH past the end leaves the variables alone.
BEGIN
  DECLARE at_id STRING;
  DECLARE done BOOLEAN DEFAULT false;
  DECLARE trail STRING DEFAULT '';
  DECLARE fleet CURSOR FOR SELECT id FROM boats ORDER BY id;
  DECLARE CONTINUE HANDLER FOR NOT FOUND SET done = true;
  OPEN fleet;
  UPDATE boats SET id = id + 10;
  REPEAT
    FETCH fleet INTO at_id;
    SET trail = trail || at_id;
  UNTIL done END REPEAT;
  CLOSE fleet;
  OPEN fleet;
  FETCH NEXT FROM fleet INTO at_id;
  SELECT trail, at_id;
END;
--> 12344 | 11

-- Markers may change type from one OPEN to the next.
BEGIN
  DECLARE a, b, c STRING;
  DECLARE echo CURSOR FOR SELECT typeof(?);
  DECLARE load CURSOR FOR SELECT sum(tons) FROM boats WHERE port = :port;
  OPEN echo USING 1; FETCH echo INTO a; CLOSE echo;
  OPEN echo USING 'x'; FETCH echo INTO b;
  OPEN load USING 'Bergen' AS port; FETCH load INTO c;
  SELECT a, b, c;
END;
--> int | string | 65

BEGIN
  DECLARE boat STRUCT<home: STRING, weight: DOUBLE>;
  DECLARE heaviest CURSOR FOR SELECT port, tons FROM boats ORDER BY tons DESC;
  OPEN heaviest;
  FETCH heaviest INTO boat;
  SELECT boat.home, boat.weight;
END;
--> Busan | 90.0

-- Leaving its block closes a cursor. Without a handler, the end of its rows is no error.
BEGIN
  DECLARE n, total INT DEFAULT 0;
  FOR SELECT id FROM range(3) DO
    named: BEGIN
      DECLARE one CURSOR FOR SELECT 5;
      OPEN named.one; FETCH one INTO n; FETCH one INTO n;
      SET total = total + n;
    END;
  END FOR;
  SELECT total;
END;
--> 15

-- Nor does it end an atomic block.
BEGIN
  DECLARE n INT;
  DECLARE done BOOLEAN DEFAULT false;
  DECLARE light CURSOR FOR SELECT id FROM boats WHERE tons < 30;
  DECLARE CONTINUE HANDLER FOR NOT FOUND SET done = true;
  BEGIN ATOMIC
    OPEN light;
    FETCH light INTO n;
    WHILE NOT done DO DELETE FROM boats WHERE id = n; FETCH light INTO n; END WHILE;
  END;
  SELECT count(*) FROM boats;
END;
--> 2

-- A cursor at the top level outlives its cell.
DECLARE next_port STRING;
DECLARE ports CURSOR FOR SELECT port FROM boats ORDER BY port;
OPEN ports;
FETCH ports INTO next_port;
--> ok

FETCH ports INTO next_port;
SELECT next_port;
--> Busan

OPEN ports;
--> error: 24502 CURSOR_ALREADY_OPEN

FETCH ports INTO next_port, next_port;
--> error: 42701 DUPLICATE_ASSIGNMENTS

BEGIN DECLARE a, b STRING; FETCH ports INTO a, b; END;
--> error: 42802 ASSIGNMENT_ARITY_MISMATCH

CLOSE ports;
FETCH ports INTO next_port;
--> error: 24501 CURSOR_NOT_OPEN

CLOSE ports;
--> error: 24501 CURSOR_NOT_OPEN

OPEN harbours;
--> error: 34000 CURSOR_NOT_FOUND

BEGIN DECLARE c CURSOR FOR SELECT 1; DECLARE C CURSOR FOR SELECT 2; END;
--> error: 42723 CURSOR_ALREADY_EXISTS

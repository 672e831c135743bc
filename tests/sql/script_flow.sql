CREATE TABLE trees (id INT, kind STRING, height INT);
INSERT INTO trees VALUES (1, 'oak', 20), (2, 'fir', NULL), (3, 'elm', 12), (4, 'ash', 30);
DECLARE trail STRING;
--> ok

-- The first true test wins, NULL is not true, and later tests do not run.
IF CAST(NULL AS BOOLEAN) THEN SELECT 'null';
ELSEIF EXISTS (SELECT 1 FROM trees WHERE height > 25) THEN SELECT 'tall';
ELSEIF 1 / 0 > 0 THEN SELECT 'never';
ELSE SELECT 'else';
END IF;
--> tall

IF 'true' THEN SELECT 1; END IF;
--> error: 22546 INVALID_BOOLEAN_STATEMENT

SET trail = '';
FOR SELECT id, height FROM trees ORDER BY id DO
  CASE height div 10 WHEN 1 THEN SET trail = trail || 'S'; WHEN '2' THEN SET trail = trail || 'M'; WHEN 3 THEN SET trail = trail || 'L'; END CASE;
  CASE WHEN height IS NULL THEN SET trail = trail || '?'; ELSE SET trail = trail || id; END CASE;
END FOR;
SELECT trail;
--> M1?S3L4

-- The operand of a CASE is evaluated once, so one branch always matches.
BEGIN
  DECLARE pass, matched INT DEFAULT 0;
  WHILE pass < 200 DO
    SET pass = pass + 1;
    CASE rand() < 0.5 WHEN true THEN SET matched = matched + 1; WHEN false THEN SET matched = matched + 1; END CASE;
  END WHILE;
  SELECT matched;
END;
--> 200

-- ITERATE goes to the test of a REPEAT.
BEGIN
  DECLARE n INT DEFAULT 0;
  SET trail = '';
  again: REPEAT
    SET n = n + 1;
    IF n > 1 THEN ITERATE again; END IF;
    SET trail = trail || n;
  UNTIL n = 3 END REPEAT;
  SELECT n, trail;
END;
--> 3 | 1

BEGIN
  DECLARE r, c INT DEFAULT 0;
  SET trail = '';
  over_rows: LOOP
    SET r = r + 1, c = 0;
    over_columns: WHILE true DO
      SET c = c + 1;
      IF r = 3 THEN LEAVE over_rows; ELSEIF c > r THEN ITERATE over_rows; END IF;
      part: BEGIN
        IF c = 2 THEN LEAVE part; END IF;
        SET trail = trail || '#';
      END part;
      SET trail = trail || r || c;
    END WHILE;
  END LOOP;
  SELECT trail;
END;
--> #11#2122

-- A FOR reads its rows before the first pass.
rounds: FOR t AS SELECT * FROM trees ORDER BY id DO
  IF t.height IS NULL THEN ITERATE rounds; END IF;
  IF kind = 'ash' THEN LEAVE rounds; END IF;
  INSERT INTO trees VALUES (t.id + 10, upper(t.kind), 1);
  UPDATE trees SET height = NULL WHERE id = 3;
END FOR;
SELECT id, kind FROM trees WHERE id > 4;
--> 11 | OAK
--> 13 | ELM

FOR SELECT 1 AS a, 2 AS A DO SELECT a; END FOR;
--> error: 42723 VARIABLE_ALREADY_EXISTS

-- A block shows its last query, whatever runs after it.
BEGIN
  FOR SELECT id FROM range(3) ORDER BY id DO SELECT id * 2; END FOR;
  DELETE FROM trees WHERE id > 4;
END;
--> 4

-- Statements are bound again when a view, a folded variable or the type of a row changes.
SET trail = '';
FOR pass AS VALUES (1, '7'), (2, '\'seven\''), (3, '7.5') AS v(n, literal) ORDER BY n DO
  EXECUTE IMMEDIATE 'CREATE OR REPLACE TEMPORARY VIEW shifting AS SELECT ' || pass.literal || ' AS x';
  FOR found AS SELECT x FROM shifting DO
    DECLARE copy DEFAULT found.x;
    SET trail = trail || typeof(copy) || '=' || copy || ' ';
  END FOR;
END FOR;
SELECT trim(trail);
--> int=7 string=seven decimal(2,1)=7.5

CREATE TABLE shrubs AS SELECT 9 AS id;
SET trail = '';
FOR VALUES ('trees', 1), ('trees', 3), ('shrubs', 3), ('trees', 3) AS v(name, most) DO
  SET trail = trail || (SELECT sum(id) FROM (SELECT id FROM IDENTIFIER(name) ORDER BY id LIMIT most));
END FOR;
SELECT trail;
--> 1696

-- A plan that is reused sees the rows of the moment, however many they become.
CREATE TABLE doubling AS SELECT 1 AS n;
WHILE (SELECT count(*) FROM doubling) < 5000 DO INSERT INTO doubling SELECT * FROM doubling; END WHILE;
SELECT count(*) FROM doubling;
--> 8192

-- Each statement reads the clock anew, so this loop ends; within a statement it stands still.
BEGIN
  DECLARE began, also TIMESTAMP;
  SET began = current_timestamp(), also = current_timestamp();
  WHILE current_timestamp() = began DO SET trail = ''; END WHILE;
  SELECT began = also;
END;
--> true

-- A statement that we lack fails only if it is reached.
IF false THEN CREATE STREAMING TABLE never AS SELECT 1; END IF;
--> ok

-- An operator whose failure means NULL does not absorb the failure of its operand.
BEGIN
  DECLARE zero INT DEFAULT 0;
  DECLARE a, b, c DOUBLE DEFAULT 1;
  SET a = try_divide(a, b - b);
  SET b = try_divide(b, c);
  SET zero = try_add(2147483647, zero + 1);
  SELECT a, b, zero;
END;
--> NULL | 1.0 | NULL

BEGIN DECLARE zero INT DEFAULT 0; SET zero = try_add(1, 1 % zero); END;
--> error: 22012

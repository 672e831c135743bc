CREATE TABLE shelf (item STRING NOT NULL, n INT);
CREATE TABLE journal (entry STRING);
INSERT INTO shelf VALUES ('tea', 5);
CREATE VIEW status AS SELECT (SELECT sum(n) FROM shelf) AS stock, (SELECT count(*) FROM journal) AS entries;
DECLARE active INT;
--> ok

BEGIN ATOMIC
  UPDATE shelf SET n = n - 2;
  BEGIN INSERT INTO journal VALUES ('sold'); INSERT INTO journal VALUES ('paid'); END;
  GET DIAGNOSTICS active = TRANSACTION_ACTIVE;
END;
SELECT *, active, (SELECT max(version) FROM (DESCRIBE HISTORY journal)) FROM status;
--> 3 | 2 | 1 | 1

-- A failure undoes the tables, but not the variables.
BEGIN ATOMIC
  DELETE FROM journal;
  SET active = 7;
  INSERT INTO shelf VALUES ('jam', 1), (NULL, 1);
END;
--> error: 23502

SELECT *, active FROM status;
--> 3 | 2 | 7

-- An outer handler runs after the rollback, and CONTINUE resumes after the atomic block.
BEGIN
  DECLARE CONTINUE HANDLER FOR SQLSTATE '45000' INSERT INTO journal SELECT 'saw ' || n FROM shelf;
  BEGIN ATOMIC UPDATE shelf SET n = 0; SIGNAL SQLSTATE '45000'; UPDATE shelf SET n = -1; END;
  SELECT entry FROM journal WHERE entry LIKE 'saw%';
END;
--> saw 3

-- Jumping out commits.
once: LOOP BEGIN ATOMIC TRUNCATE TABLE journal; LEAVE once; END; END LOOP;
SELECT * FROM status;
--> 3 | 0

BEGIN ATOMIC DELETE FROM shelf; BEGIN ATOMIC SELECT 1; END; END;
--> error: 0A000 TRANSACTION_NOT_SUPPORTED.NESTED_TRANSACTION

BEGIN ATOMIC DELETE FROM shelf; EXECUTE IMMEDIATE 'DROP TABLE journal'; END;
--> error: 0A000 TRANSACTION_NOT_SUPPORTED.COMMAND DROP

BEGIN ATOMIC DELETE FROM shelf; SET TIME ZONE 'Asia/Tokyo'; END;
--> error: 0A000 TRANSACTION_NOT_SUPPORTED.COMMAND

BEGIN ATOMIC DELETE FROM shelf; COMMIT; END;
--> error: 0A000 TRANSACTION_NOT_SUPPORTED.COMMAND

BEGIN ATOMIC DELETE FROM shelf; BEGIN DECLARE EXIT HANDLER FOR SQLEXCEPTION SELECT 1; END; END;
--> error: 0A000 TRANSACTION_NOT_SUPPORTED.HANDLER

SELECT * FROM status;
--> 3 | 0

-- The clock stands still in a transaction.
BEGIN ATOMIC
  DECLARE began TIMESTAMP DEFAULT now();
  FOR SELECT id FROM range(2000) DO SET active = id; END FOR;
  SELECT now() = began;
END;
--> true

-- A schema that evolved goes back too.
BEGIN ATOMIC
  MERGE WITH SCHEMA EVOLUTION INTO journal USING (SELECT 'x' AS entry, 1 AS extra) s ON false WHEN NOT MATCHED THEN INSERT *;
  SET active = (SELECT max(extra) FROM journal);
  SIGNAL SQLSTATE '45000';
END;
--> error: 45000

SELECT * FROM journal;
--> columns: entry string
--> no rows

-- An atomic procedure joins its caller's transaction. If it fails, no handler can save that transaction.
CREATE PROCEDURE sell(amount INT) AS BEGIN ATOMIC
  UPDATE shelf SET n = n - amount;
  IF (SELECT min(n) FROM shelf) < 0 THEN SIGNAL SQLSTATE '45001'; END IF;
END;
CREATE PROCEDURE try_sell(amount INT) AS BEGIN DECLARE EXIT HANDLER FOR SQLEXCEPTION SET active = -1; CALL sell(amount); END;
BEGIN ATOMIC CALL sell(1); CALL try_sell(9); END;
--> error: 40000 TRANSACTION_ROLLBACK_REQUIRED_AFTER_ABORT

CALL try_sell(9);
BEGIN ATOMIC CALL sell(1); CALL try_sell(1); END;
SELECT * FROM status;
--> 1 | 0

-- BEGIN TRANSACTION lasts across cells.
BEGIN TRANSACTION;
INSERT INTO journal VALUES ('draft');
--> ok

CALL sell(1);
SELECT * FROM status;
--> 0 | 1

ROLLBACK;
ROLLBACK;
SELECT * FROM status;
--> 1 | 0

COMMIT;
--> error: 25000 NO_ACTIVE_TRANSACTION

BEGIN WORK;
INSERT INTO journal VALUES ('kept');
COMMIT WORK;
BEGIN TRANSACTION;
DELETE FROM journal;
BEGIN ATOMIC SELECT 1; END;
--> error: 0A000 TRANSACTION_NOT_SUPPORTED.NESTED_TRANSACTION

SELECT * FROM status;
--> error: 40000

SET active = (SELECT count(*) FROM shelf);
--> error: 40000

COMMIT;
--> error: 40000

ROLLBACK;
SELECT * FROM status;
--> 1 | 1

-- A handled error fails the transaction too, so the handler must roll back before it writes.
BEGIN
  DECLARE EXIT HANDLER FOR SQLEXCEPTION BEGIN ROLLBACK; INSERT INTO journal VALUES ('failed'); END;
  BEGIN TRANSACTION;
  DELETE FROM shelf;
  SELECT 1 / 0;
  COMMIT;
END;
SELECT * FROM status;
--> 1 | 2

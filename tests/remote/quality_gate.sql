-- A load that refuses bad data and leaves a record of it. Open-source Spark has neither SIGNAL nor procedures.
CREATE TABLE staged (order_id INT, amount DECIMAL(8,2));
CREATE TABLE audit (batch INT, outcome STRING, bad_rows BIGINT);
INSERT INTO staged VALUES (1, 20.00), (2, -5.00), (NULL, 7.50);

CREATE PROCEDURE check_batch(batch INT) SQL SECURITY INVOKER
BEGIN
  DECLARE bad_rows BIGINT;
  SET bad_rows = (SELECT count(*) FROM staged WHERE order_id IS NULL OR amount < 0);
  IF bad_rows > 0 THEN
    INSERT INTO audit VALUES (batch, 'rejected', bad_rows);
    SIGNAL SQLSTATE '45001' SET MESSAGE_TEXT = 'The batch has bad rows; see the audit table';
  END IF;
END;

CALL check_batch(7);

-- Databricks notebook source
CREATE TABLE IF NOT EXISTS silver.orders (
  order_id BIGINT NOT NULL, customer_id BIGINT NOT NULL, amount DECIMAL(10,2) NOT NULL, day DATE
);
CREATE TABLE IF NOT EXISTS silver.rejected_orders (order_id STRING, reason STRING, day DATE);

-- COMMAND ----------

-- DBTITLE 1,The last state of each order, and what is wrong with it
CREATE OR REPLACE TEMPORARY VIEW judged AS
SELECT o.*,
       CASE WHEN try_cast(o.amount AS DECIMAL(10,2)) IS NULL THEN 'amount is not a number'
            WHEN c.id IS NULL THEN 'unknown customer'
       END AS reason
FROM bronze.orders o LEFT JOIN bronze.customers c ON c.id = try_cast(o.customer_id AS BIGINT)
WHERE o.day = load_day
QUALIFY row_number() OVER (PARTITION BY o.order_id ORDER BY o.changed_at DESC) = 1;

-- COMMAND ----------

-- DBTITLE 1,Stop before a bad day reaches silver
BEGIN
  DECLARE total, rejected BIGINT;
  SET (total, rejected) = (SELECT count(*), count(reason) FROM judged);
  IF total = 0 THEN
    SIGNAL SQLSTATE '45001' SET MESSAGE_TEXT = 'No orders have arrived.';
  ELSEIF 100 * rejected > total * CAST(:max_rejected_percent AS INT) THEN
    SIGNAL SQLSTATE '45002' SET MESSAGE_TEXT = 'Too many orders were rejected.';
  END IF;
END

-- COMMAND ----------

DELETE FROM silver.rejected_orders WHERE day = load_day;
INSERT INTO silver.rejected_orders SELECT order_id, reason, day FROM judged WHERE reason IS NOT NULL;

MERGE INTO silver.orders t
USING (
  SELECT order_id::BIGINT AS order_id, customer_id::BIGINT AS customer_id, amount::DECIMAL(10,2) AS amount, status, day
  FROM judged WHERE reason IS NULL
) s ON t.order_id = s.order_id
WHEN MATCHED AND s.status = 'cancelled' THEN DELETE
WHEN MATCHED THEN UPDATE SET amount = s.amount
WHEN NOT MATCHED AND s.status <> 'cancelled' THEN INSERT *;

-- Databricks notebook source
-- MAGIC %md Bronze keeps the files' values as text, so that nothing is lost before it has been judged.

-- COMMAND ----------

CREATE OR REPLACE TABLE bronze.customers AS
SELECT id, name, country FROM read_files('${landing}/customers.csv', format => 'csv', header => true);

-- COMMAND ----------

CREATE TABLE IF NOT EXISTS bronze.orders (
  order_id STRING, customer_id STRING, amount STRING, status STRING, changed_at STRING, day DATE
) USING DELTA CLUSTER BY (day);

DELETE FROM bronze.orders WHERE day = load_day;

INSERT INTO bronze.orders
SELECT order_id, customer_id, amount, status, changed_at, day
FROM read_files('${landing}/orders', format => 'csv', header => true, inferColumnTypes => false)
WHERE day = load_day;

-- Databricks notebook source
-- MAGIC %run ../pipeline $day="2026-03-01"

-- COMMAND ----------

-- DBTITLE 1,Only the last change of an order counts
SELECT order_id, amount FROM silver.orders;
--> 100 | 25.00
--> 101 | 42.50
--> 103 | 12.00

-- COMMAND ----------

-- MAGIC %run ../pipeline $day="2026-03-02"

-- COMMAND ----------

-- MAGIC %run ../pipeline $day="2026-03-02"

-- COMMAND ----------

-- DBTITLE 1,A cancelled order leaves its day, and a second run adds nothing
SELECT * FROM gold.daily_revenue ORDER BY day, country;
--> columns: day date | country string | orders bigint | revenue decimal(20,2)
--> 2026-03-01 | KR | 1 | 25.00
--> 2026-03-01 | PT | 1 | 42.50
--> 2026-03-02 | KR | 1 | 60.00
--> 2026-03-02 | PT | 1 | 7.25

SELECT order_id, reason FROM silver.rejected_orders;
--> 102 | amount is not a number
--> 105 | unknown customer

-- Databricks notebook source
-- MAGIC %run ../pipeline $day="2026-03-01" $max_rejected_percent="10"

-- COMMAND ----------

--> error: 45002 Too many orders

SELECT * FROM silver.orders;
--> no rows

-- COMMAND ----------

-- MAGIC %run ../pipeline $day="2026-04-01"

-- COMMAND ----------

--> error: 45001

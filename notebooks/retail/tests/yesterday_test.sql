-- Databricks notebook source
SET lakescript.now = '2026-03-02 06:00:00'

-- COMMAND ----------

-- MAGIC %run ../pipeline $catalog="retail_test"

-- COMMAND ----------

SELECT DISTINCT day FROM retail_test.gold.daily_revenue;
--> 2026-03-01

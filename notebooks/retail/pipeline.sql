-- Databricks notebook source
-- MAGIC %md
-- MAGIC # Daily orders
-- MAGIC Loads one day of orders from a volume, cleans them, and totals them by country. Running a day again changes nothing.

-- COMMAND ----------

-- MAGIC %run ./config

-- COMMAND ----------

-- MAGIC %run ./layers/bronze

-- COMMAND ----------

-- MAGIC %run ./layers/silver

-- COMMAND ----------

-- MAGIC %run ./layers/gold

-- COMMAND ----------

SELECT * FROM gold.daily_revenue ORDER BY day, country

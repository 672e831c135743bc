# Databricks notebook source
# MAGIC %md A Python notebook runs too, as long as its cells are SQL.

# COMMAND ----------

# MAGIC %sql
# MAGIC CREATE OR REPLACE TABLE gold.daily_revenue AS
# MAGIC SELECT o.day, c.country, count(*) AS orders, sum(o.amount) AS revenue
# MAGIC FROM silver.orders o JOIN bronze.customers c ON c.id = o.customer_id
# MAGIC GROUP BY ALL

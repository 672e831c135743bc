-- Databricks notebook source
CREATE WIDGET TEXT catalog DEFAULT 'retail_dev';
CREATE WIDGET TEXT landing DEFAULT '/Volumes/retail/raw/landing';
CREATE WIDGET TEXT day DEFAULT '';
CREATE WIDGET DROPDOWN max_rejected_percent DEFAULT '25' CHOICES VALUES ('0'), ('10'), ('25');

-- COMMAND ----------

CREATE CATALOG IF NOT EXISTS IDENTIFIER(:catalog);
USE CATALOG IDENTIFIER(:catalog);
CREATE SCHEMA IF NOT EXISTS bronze;
CREATE SCHEMA IF NOT EXISTS silver;
CREATE SCHEMA IF NOT EXISTS gold;

-- COMMAND ----------

-- DBTITLE 1,Without a day, load yesterday
DECLARE OR REPLACE load_day DATE;
SET VAR load_day = coalesce(CAST(nullif(:day, '') AS DATE), current_date() - 1);

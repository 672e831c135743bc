SET lakescript.now = '2025-01-01 00:00:00';
CREATE TABLE tanks (id INT, litres INT) TBLPROPERTIES (delta.enableChangeDataFeed = true);
INSERT INTO tanks VALUES (1, 10), (2, 20);
SET lakescript.now = '2025-01-05 00:00:00';
UPDATE tanks SET litres = 25 WHERE id = 2;
SET lakescript.now = '2025-01-20 00:00:00';
DELETE FROM tanks WHERE id = 1;
SELECT version, operation, operationMetrics FROM (DESCRIBE HISTORY tanks) ORDER BY version;
--> 0 | CREATE TABLE | {}
--> 1 | WRITE | {numOutputRows -> 2}
--> 2 | UPDATE | {numUpdatedRows -> 1}
--> 3 | DELETE | {numDeletedRows -> 1}

SELECT sum(litres) FROM tanks TIMESTAMP AS OF '2025-01-10';
--> 35

SELECT * FROM tanks TIMESTAMP AS OF '2025-02-01';
--> error: 42816 DELTA_TIMESTAMP_GREATER_THAN_COMMIT

SELECT _change_type, id, litres FROM table_changes('tanks', '2025-01-02');
--> update_preimage | 2 | 20
--> update_postimage | 2 | 25
--> delete | 1 | 10

CREATE TABLE before DEEP CLONE tanks VERSION AS OF 1;
CREATE OR REPLACE TABLE before AS SELECT sum(litres) AS total FROM before;
SELECT total, (SELECT count(*) FROM before@v0) FROM before;
--> 30 | 2

REPLACE TABLE absent (n INT);
--> error: 42P01

VACUUM tanks RETAIN 1 HOURS;
--> error: 22003 DELTA_VACUUM_RETENTION_PERIOD_TOO_SHORT

VACUUM tanks DRY RUN;
SELECT count(*) FROM tanks VERSION AS OF 0;
--> 0

VACUUM tanks;
OPTIMIZE tanks WHERE id > 0 ZORDER BY (litres);
SELECT version FROM (DESCRIBE HISTORY tanks);
--> 2
--> 3

RESTORE tanks TO VERSION AS OF 1;
--> error: 22003 DELTA_CANNOT_RESTORE_TABLE_VERSION

RESTORE TABLE tanks TO TIMESTAMP AS OF '2025-01-06';
SET spark.databricks.delta.retentionDurationCheck.enabled = false;
VACUUM tanks RETAIN 0 HOURS;
SELECT sum(litres), (SELECT count(*) FROM (DESCRIBE HISTORY tanks)) FROM tanks;
--> 35 | 1

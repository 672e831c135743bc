-- Tables with a LOCATION, and tables that are named by their paths.
CREATE TABLE tides (port STRING, height INT) PARTITIONED BY (port) LOCATION 'lake/tides';
INSERT INTO tides VALUES ('Hull', 6), ('Cork', 4);
UPDATE delta.`lake/tides` SET height = height + 1 WHERE port = 'Cork';
SELECT * FROM tides ORDER BY port;
--> Cork | 5
--> Hull | 6

SELECT t.height FROM delta.`./lake/tides/` VERSION AS OF 1 AS t WHERE port = 'Cork';
--> 4

SELECT version, operation, operationMetrics FROM (DESCRIBE HISTORY delta.`lake/tides` LIMIT 2);
--> 2 | UPDATE | {numUpdatedRows -> 1}
--> 1 | WRITE | {numOutputRows -> 2}

SELECT table_type, storage_path LIKE '%tides' FROM information_schema.tables WHERE table_name = 'tides';
--> EXTERNAL | true

SELECT numFiles, partitionColumns FROM (DESCRIBE DETAIL tides);
--> 2 | [port]

TABLE delta.`lake/tides` VERSION AS OF 3;
--> error: 22003 DELTA_VERSION_NOT_FOUND There is no version 3 of the table. Its versions are 0 to 2.

SELECT * FROM tides TIMESTAMP AS OF '2001-01-01';
--> error: 42816 DELTA_TIMESTAMP_EARLIER_THAN_COMMIT_RETENTION

-- A transaction writes only to managed tables.
BEGIN ATOMIC DELETE FROM tides; END;
--> error: 0A000 UNSUPPORTED_FEATURE Lakescript does not support writing to the external table main.default.tides in a transaction.

-- DROP leaves the files, and a new table finds them.
DROP TABLE tides;
CREATE TABLE again USING delta OPTIONS (path 'lake/tides');
CREATE TABLE listed (port STRING, height INT) PARTITIONED BY (port) LOCATION 'lake/tides';
CREATE TEMPORARY VIEW seen USING delta OPTIONS (path 'lake/tides');
DELETE FROM listed WHERE port = 'Hull';
SELECT * FROM again UNION ALL SELECT * FROM seen;
--> Cork | 5
--> Cork | 5

CREATE TABLE wrong (port STRING, height BIGINT) LOCATION 'lake/tides';
--> error: 42KD7 DELTA_CREATE_TABLE_SCHEME_MISMATCH

CREATE TABLE wrong (port STRING, height INT) PARTITIONED BY (height) LOCATION 'lake/tides';
--> error: 42KD7 DELTA_CREATE_TABLE_WITH_DIFFERENT_PARTITIONING

CREATE TABLE wrong (port STRING, height INT NOT NULL) LOCATION 'lake/tides';
--> error: 42KD7 DELTA_CREATE_TABLE_WITH_DIFFERENT_PROPERTY

CREATE TABLE wrong LOCATION 'lake/tides' AS SELECT 1 AS n;
--> error: 42601 DELTA_CREATE_TABLE_WITH_NON_EMPTY_LOCATION

CREATE TABLE wrong (n INT) LOCATION 'data';
--> error: 42601 DELTA_CREATE_TABLE_WITH_NON_EMPTY_LOCATION

CREATE TABLE wrong LOCATION 'lake/nothing';
--> error: 42K03 DELTA_CREATE_EXTERNAL_TABLE_WITHOUT_TXN_LOG

CREATE OR REPLACE TABLE again (n INT) LOCATION 'lake/elsewhere';
--> error: 42613 DELTA_TABLE_LOCATION_MISMATCH

CREATE TABLE wrong LOCATION 'lake/gaps' AS SELECT make_interval(1) AS gap;
--> error: 0A000 UNSUPPORTED_FEATURE Lakescript does not support storing a column of type INTERVAL in a Delta table.

TABLE wrong;
--> error: 42P01 TABLE_OR_VIEW_NOT_FOUND

TABLE delta.`lake/gaps`;
--> error: 42K03 DELTA_PATH_DOES_NOT_EXIST

TABLE delta.`s3://bucket/tides`;
--> error: KD001 FAILED_READ_FILE.UNSUPPORTED_FILE_SYSTEM

DROP TABLE delta.`lake/tides`;
--> error: 0A000 UNSUPPORTED_FEATURE Lakescript does not support DROP on a table that is named by its path.

INSERT OVERWRITE DIRECTORY 'lake/tides' USING parquet SELECT 1 AS n;
--> error: 42902 UNSUPPORTED_OVERWRITE.PATH Will not overwrite lake/tides: it holds _delta_log, which is no part of an earlier output.

-- Changes of schema. Those after which the old files would read wrongly rewrite them.
CREATE TABLE delta.`lake/crew` AS SELECT 1 AS id, 'Agent' AS name, named_struct('deck', 2) AS berth;
ALTER TABLE delta.`lake/crew` DROP COLUMN name;
ALTER TABLE delta.`lake/crew` ADD COLUMNS (name STRING FIRST, berth.side STRING);
ALTER TABLE delta.`lake/crew` RENAME COLUMN id TO badge;
ALTER TABLE delta.`lake/crew` ALTER COLUMN badge TYPE BIGINT;
ALTER TABLE delta.`lake/crew` SET TBLPROPERTIES (delta.columnMapping.mode = 'name', delta.enableChangeDataFeed = true);
MERGE WITH SCHEMA EVOLUTION INTO delta.`lake/crew` c USING (SELECT 1L AS badge, 'cook' AS job) n ON c.badge = n.badge
WHEN MATCHED THEN UPDATE SET job = n.job;

SELECT * FROM delta.`lake/crew`;
--> NULL | 1 | {2, null} | cook

RESTORE delta.`lake/crew` VERSION AS OF 0;
TABLE delta.`lake/crew`;
--> 1 | Agent | {2}

CREATE OR REPLACE TABLE again AS SELECT 'replaced' AS s;
TABLE delta.`lake/tides`;
--> replaced

-- OPTIMIZE merges small files, and VACUUM deletes those of old versions.
INSERT INTO again VALUES ('second');
OPTIMIZE again;
--> main.default.again | {1, 2}

VACUUM again RETAIN 1 HOURS;
--> error: 22003 DELTA_VACUUM_RETENTION_PERIOD_TOO_SHORT

SET spark.databricks.delta.retentionDurationCheck.enabled = false;
VACUUM again RETAIN 0 HOURS;
SELECT * FROM again VERSION AS OF 1;
--> error: KD001 FAILED_READ_FILE.NO_HINT

SELECT count(*) FROM again;
--> 2

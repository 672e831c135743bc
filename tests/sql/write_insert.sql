CREATE TABLE visits (id INT, site STRING, minutes DECIMAL(5,1), day DATE) PARTITIONED BY (day);
INSERT INTO visits VALUES (1, 'dock', 2.25, '2025-03-01'), (2, NULL, 7, DATE'2025-03-02');
--> columns: num_affected_rows bigint | num_inserted_rows bigint
--> 2 | 2

INSERT INTO visits (day, id) SELECT DATE'2025-03-02', 3;
INSERT INTO visits BY NAME SELECT 'yard' AS SITE, 4 AS id;
INSERT INTO visits PARTITION (day = '2025-03-03') VALUES (5, 'gate', (SELECT max(minutes) FROM visits));
WITH next AS (SELECT max(id) + 1 AS id FROM visits) INSERT INTO visits (id) SELECT id FROM next;
SELECT * FROM visits ORDER BY id;
--> 1 | dock | 2.3 | 2025-03-01
--> 2 | NULL | 7.0 | 2025-03-02
--> 3 | NULL | NULL | 2025-03-02
--> 4 | yard | NULL | NULL
--> 5 | gate | 7.0 | 2025-03-03
--> 6 | NULL | NULL | NULL

INSERT INTO visits VALUES (7, 'pier');
--> error: 21S01 INSERT_COLUMN_ARITY_MISMATCH.NOT_ENOUGH_DATA_COLUMNS

INSERT INTO visits (id) SELECT 7, 8;
--> error: 21S01 INSERT_COLUMN_ARITY_MISMATCH.TOO_MANY_DATA_COLUMNS

INSERT INTO visits (id, ID) VALUES (7, 8);
--> error: 42711 COLUMN_ALREADY_EXISTS

INSERT INTO visits (place) VALUES ('pier');
--> error: 42703 UNRESOLVED_COLUMN

INSERT INTO visits BY NAME SELECT 'pier' AS place;
--> error: KD000 INCOMPATIBLE_DATA_FOR_TABLE.EXTRA_COLUMNS

INSERT INTO visits PARTITION (site = 'pier') VALUES (7, 1, NULL);
--> error: 42000 NON_PARTITION_COLUMN

INSERT INTO visits PARTITION (day = '2025-03-03') (id, day) VALUES (7, NULL);
--> error: 42713

INSERT INTO visits (id) VALUES (7), (3000000000);
--> error: 22003 CAST_OVERFLOW_IN_TABLE_INSERT

INSERT INTO visits (id) VALUES (array(1));
--> error: 42K09

-- Overwrites of one partition, of the partitions that get rows, and of everything.
INSERT OVERWRITE visits PARTITION (day = '2025-03-02') SELECT 20, 'new', 1;
--> 1 | 1

SET spark.sql.sources.partitionOverwriteMode = dynamic;
INSERT OVERWRITE visits VALUES (40, 'no day', 1, NULL), (50, 'third', 1, '2025-03-03');
SELECT id, day FROM visits ORDER BY id;
--> 1 | 2025-03-01
--> 20 | 2025-03-02
--> 40 | NULL
--> 50 | 2025-03-03

INSERT INTO visits REPLACE WHERE id >= 40 SELECT id + 1, site, minutes, day FROM visits WHERE id = 50;
INSERT INTO visits REPLACE USING (site) VALUES (2, 'dock', 0, NULL), (3, NULL, 0, NULL);
INSERT INTO visits REPLACE USING (site) VALUES (4, NULL, 0, NULL);
SELECT id, site FROM visits ORDER BY id;
--> 2 | dock
--> 3 | NULL
--> 4 | NULL
--> 20 | new
--> 51 | third

INSERT INTO visits REPLACE WHERE id < 10 VALUES (1, 'in', 0, NULL), (11, 'out', 0, NULL);
--> error: 44000 DELTA_REPLACE_WHERE_MISMATCH id = 11

TRUNCATE TABLE visits PARTITION (day = '2025-03-03');
RESET spark.sql.sources.partitionOverwriteMode;
INSERT OVERWRITE visits SELECT count(*), 'all', NULL, NULL FROM visits;
SELECT id, site FROM visits;
--> 4 | all

-- A generated partition column decides what a dynamic overwrite replaces.
CREATE TABLE beats (at TIMESTAMP, day DATE GENERATED ALWAYS AS (CAST(at AS DATE))) PARTITIONED BY (day);
INSERT INTO beats (at) VALUES ('2025-01-01 08:00'), ('2025-01-02 08:00');
INSERT OVERWRITE beats WITH (partitionOverwriteMode = 'dynamic') (at) VALUES ('2025-01-02 09:00');
SELECT * FROM beats ORDER BY at;
--> 2025-01-01 08:00:00 | 2025-01-01
--> 2025-01-02 09:00:00 | 2025-01-02

-- Other formats keep Spark's stricter rules, and their partition columns last.
CREATE TABLE strict (k INT, n INT, code VARCHAR(2)) USING parquet PARTITIONED BY (k);
INSERT INTO strict VALUES (1, 'ab', 9);
SELECT * FROM strict;
--> columns: n int | code string | k int
--> 1 | ab | 9

INSERT INTO strict VALUES ('1', 'ab', 9);
--> error: KD000 INCOMPATIBLE_DATA_FOR_TABLE.CANNOT_SAFELY_CAST

INSERT INTO strict VALUES (1, 'abc', 9);
--> error: 54006 EXCEED_LIMIT_LENGTH

CREATE VIEW seen AS SELECT * FROM visits;
--> ok

INSERT INTO seen SELECT * FROM visits;
--> error: 42809 EXPECT_TABLE_NOT_VIEW

-- Numbers in VALUES take a common type before they become text.
INSERT OVERWRITE visits (site) VALUES (1), (2.5), (NULL);
SELECT site FROM visits;
--> 1.0
--> 2.5
--> NULL

-- REPLACE COLUMNS keeps the values of the columns that stay, under the rules of the other forms of ALTER TABLE.
CREATE TABLE parcels (id INT NOT NULL, note STRING COMMENT 'old', box STRUCT<w: INT, h: INT>, stops ARRAY<STRUCT<town: STRING>>);
INSERT INTO parcels VALUES (1, 'fragile', struct(2, 3), array(struct('Bergen')));
ALTER TABLE parcels REPLACE COLUMNS (box STRUCT<h: BIGINT, d: INT, w: INT>, ID BIGINT COMMENT 'key', weight DOUBLE, stops ARRAY<STRUCT<day: DATE, town: STRING>>);
TABLE parcels;
--> columns: box struct<h:bigint,d:int,w:int> | id bigint | weight double | stops array<struct<day:date,town:string>>
--> {3, null, 2} | 1 | NULL | [{null, Bergen}]
INSERT INTO parcels (weight) VALUES (1);
DESCRIBE parcels id;
--> col_name | id
--> data_type | bigint
--> comment | key
ALTER TABLE parcels REPLACE COLUMNS (id INT);
--> error: 0AKDC DELTA_UNSUPPORTED_ALTER_TABLE_CHANGE_COL_OP The column `id` cannot change from BIGINT to INT: a type can only be widened.
ALTER TABLE parcels REPLACE COLUMNS (id BIGINT NOT NULL);
--> error: 23512 DELTA_NEW_NOT_NULL_VIOLATION 1 rows in `main`.`default`.`parcels` violate the new NOT NULL constraint on `id`.
ALTER TABLE parcels REPLACE COLUMNS (a INT, A INT);
--> error: 42711 COLUMN_ALREADY_EXISTS There is more than one column named `A`.
ALTER TABLE parcels REPLACE COLUMNS (other STRING);
TABLE parcels;
--> NULL
--> NULL

-- Foreign keys follow their parent's new names.
CREATE TABLE depots (code INT PRIMARY KEY, hub INT REFERENCES depots);
CREATE TABLE routes (depot INT REFERENCES depots);
ALTER TABLE depots RENAME TO sites;
ALTER TABLE sites RENAME COLUMN code TO site;
SELECT data_type FROM (DESCRIBE EXTENDED routes) WHERE col_name LIKE '%_fk' UNION ALL SELECT data_type FROM (DESCRIBE EXTENDED sites) WHERE col_name LIKE '%_fk';
--> FOREIGN KEY (depot) REFERENCES main.default.sites (site)
--> FOREIGN KEY (hub) REFERENCES main.default.sites (site)
ALTER TABLE sites DROP PRIMARY KEY;
--> error: 2BP01 PRIMARY_KEY_IS_REFERENCED The key `depots_pk` is referenced by a foreign key of `main`.`default`.`routes`. Use CASCADE to drop that too.

-- A subquery in REPLACE WHERE sees the tables as they were before the statement.
CREATE TABLE sales AS SELECT id AS day, 1 AS n FROM range(5);
CREATE TABLE fixes AS SELECT id AS day, 9 AS n FROM range(3, 6);
INSERT INTO sales REPLACE WHERE day IN (SELECT day FROM fixes) TABLE fixes;
INSERT INTO sales REPLACE WHERE day >= (SELECT max(day) FROM sales) VALUES (7, 7);
WITH first AS (SELECT min(day) AS day FROM sales) INSERT INTO sales REPLACE WHERE day = (TABLE first) SELECT day, 0 FROM first;
SELECT * FROM sales ORDER BY day;
--> 0 | 0
--> 1 | 1
--> 2 | 1
--> 3 | 9
--> 4 | 9
--> 7 | 7
INSERT INTO sales REPLACE WHERE EXISTS (SELECT 1 FROM fixes f WHERE f.day = sales.day) VALUES (3, 0), (1, 0);
--> error: 44000 DELTA_REPLACE_WHERE_MISMATCH Every new row must meet REPLACE WHERE EXISTS (SELECT 1 FROM fixes f WHERE f.day = sales.day), but one has day = 1.
INSERT INTO sales VALUES (8, 8);
SELECT operation, operationParameters, isBlindAppend FROM (DESCRIBE HISTORY sales LIMIT 2) ORDER BY version;
--> WRITE | {mode -> Overwrite} | false
--> WRITE | {mode -> Append} | true

-- The catalog hive_metastore is there as soon as a statement names it.
SHOW CATALOGS;
--> main
--> system
CREATE SCHEMA hive_metastore.raw;
CREATE TABLE hive_metastore.default.t AS SELECT 1 AS a;
USE CATALOG hive_metastore;
SELECT current_catalog(), a FROM t;
--> hive_metastore | 1

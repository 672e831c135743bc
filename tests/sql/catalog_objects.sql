CREATE CATALOG farm;
USE CATALOG farm;
CREATE SCHEMA barn COMMENT 'animals';
USE barn;
CREATE TABLE goats (name STRING, age INT);
INSERT INTO goats VALUES ('Alpine', 3);
CREATE VIEW herd AS SELECT * FROM goats;
CREATE VIEW ages (years COMMENT 'whole ones') AS SELECT age FROM goats;
CREATE MATERIALIZED VIEW heads COMMENT 'counted' AS SELECT count(*) AS n FROM goats;
ALTER TABLE goats ADD COLUMN horns INT FIRST;
INSERT INTO goats VALUES (2, 'Pygmy', 5);
USE CATALOG main;
SELECT * FROM farm.barn.herd ORDER BY age;
--> Alpine | 3
--> Pygmy | 5

SELECT n FROM farm.barn.heads;
--> 1

COMMENT ON TABLE farm.barn.heads IS 'recounted';
REFRESH MATERIALIZED VIEW farm.barn.heads;
SELECT n, comment, table_type FROM farm.barn.heads, farm.information_schema.tables WHERE table_name = 'heads';
--> 2 | recounted | MATERIALIZED_VIEW

USE farm.barn;
--> ok

DELETE FROM heads;
--> error: 42809

DROP TABLE herd;
--> error: 42809 WRONG_COMMAND_FOR_OBJECT_TYPE

DROP VIEW IF EXISTS goats;
--> error: 42809 WRONG_COMMAND_FOR_OBJECT_TYPE

CREATE OR REPLACE VIEW goats AS SELECT 1 AS n;
--> error: 42809 EXPECT_VIEW_NOT_TABLE

CREATE VIEW pair (a, b) AS SELECT 1;
--> error: 21S01

ALTER VIEW herd AS SELECT * FROM herd;
--> error: 42K0H RECURSIVE_VIEW

ALTER VIEW herd AS SELECT name FROM goats WHERE age > 4;
SELECT * FROM herd;
--> Pygmy

-- Temporary objects hide permanent ones, and no permanent one may use them.
CREATE TEMP VIEW goats AS SELECT 'ghost' AS name;
CREATE GLOBAL TEMP VIEW shared AS SELECT * FROM goats;
CREATE TEMP FUNCTION twice(n INT) RETURN n * 2;
DECLARE cap INT DEFAULT 1;
SELECT * FROM global_temp.shared UNION ALL SELECT * FROM herd;
--> ghost
--> Pygmy

CREATE VIEW haunted AS SELECT * FROM goats;
--> error: 42K0F INVALID_TEMP_OBJ_REFERENCE

CREATE VIEW haunted AS SELECT twice(1) AS n;
--> error: 42K0F INVALID_TEMP_OBJ_REFERENCE

CREATE FUNCTION haunted() RETURN cap;
--> error: 42K0F INVALID_TEMP_OBJ_REFERENCE

SHOW TABLES;
--> barn | ages | false
--> barn | goats | false
--> barn | heads | false
--> barn | herd | false
--> "" | goats | true

SHOW VIEWS LIKE 'h*';
--> barn | heads | false | true
--> barn | herd | false | false

DROP VIEW goats;
DROP TEMPORARY FUNCTION twice;
CREATE FUNCTION older(years INT DEFAULT 1 COMMENT 'limit') RETURNS TABLE RETURN SELECT name FROM goats WHERE age > years;
DESCRIBE FUNCTION older;
--> Function:      farm.barn.older
--> Type:          TABLE
--> Input:         years INT DEFAULT 1 COMMENT 'limit'
--> Returns:       name STRING

CREATE OR REPLACE PROCEDURE older() BEGIN END;
--> error: 42723 ROUTINE_ALREADY_EXISTS

CREATE FUNCTION pure() RETURNS BIGINT CONTAINS SQL RETURN SELECT count(*) FROM goats;
--> error: 42K0E INVALID_SQL_FUNCTION_DATA_ACCESS

CREATE FUNCTION gap(a INT DEFAULT 1, b INT) RETURN a;
--> error: 42601

SHOW USER FUNCTIONS;
--> farm.barn.older

CREATE VOLUME hay;
ALTER VOLUME hay RENAME TO straw;
SHOW VOLUMES;
--> barn | straw

GRANT USE SCHEMA ON SCHEMA barn TO vets;
GRANT SELECT, MODIFY ON goats TO vets;
REVOKE MODIFY ON TABLE goats FROM vets;
SHOW GRANTS ON TABLE goats;
--> vets | SELECT | TABLE | farm.barn.goats
--> vets | USE SCHEMA | SCHEMA | farm.barn

ALTER TABLE goats SET TAGS ('tier' = 'gold', 'old' = 'x');
ALTER TABLE goats UNSET TAGS ('old');
ALTER TABLE goats ALTER COLUMN name SET TAGS ('pii' = 'no');
ALTER TABLE goats RENAME COLUMN name TO called;
ALTER TABLE goats OWNER TO `farm hands`;
SELECT table_owner, t.tag_value, column_name
FROM information_schema.tables JOIN information_schema.table_tags t USING (table_name) JOIN information_schema.column_tags USING (table_name);
--> farm hands | gold | called

CREATE TABLE information_schema.mine (n INT);
--> error: 42501

DROP SCHEMA barn;
--> error: 2BP01 SCHEMA_NOT_EMPTY

USE CATALOG main;
DROP CATALOG farm CASCADE;
DROP TABLE IF EXISTS farm.barn.goats;
SHOW CATALOGS;
--> main
--> system

GRANT READ FILES ON EXTERNAL LOCATION field TO vets;
GRANT CREATE CATALOG ON METASTORE TO vets;
SHOW GRANTS ON EXTERNAL LOCATION field;
--> vets | READ FILES | EXTERNAL LOCATION | field

-- A view and a function keep the values that their parameter markers had.
EXECUTE IMMEDIATE 'CREATE VIEW marked AS SELECT :n AS n' USING 4 AS n;
EXECUTE IMMEDIATE 'CREATE FUNCTION plus(x INT) RETURN x + :n' USING 10 AS n;
EXECUTE IMMEDIATE 'SELECT plus(n) + :n FROM marked' USING 100 AS n;
--> 114

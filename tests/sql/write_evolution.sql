CREATE TABLE ships (id INT, hull STRUCT<length: INT>);
INSERT INTO ships VALUES (1, named_struct('length', 10)), (2, NULL);
MERGE WITH SCHEMA EVOLUTION INTO ships t
USING (SELECT 1 AS id, named_struct('beam', 3, 'length', 11) AS hull, 'NO' AS flag) s ON t.id = s.id
WHEN MATCHED THEN UPDATE SET *;
SELECT * FROM ships ORDER BY id;
--> columns: id int | hull struct<length:int,beam:int> | flag string
--> 1 | {11, 3} | NO
--> 2 | NULL | NULL

INSERT WITH SCHEMA EVOLUTION INTO ships BY NAME SELECT 3 AS id, 1990 AS built;
SET spark.databricks.delta.schema.autoMerge.enabled = true;
INSERT INTO ships SELECT 4, NULL, 'SE', 2001, true AS afloat;
SET spark.databricks.delta.schema.autoMerge.enabled = false;
SELECT id, built, afloat FROM ships ORDER BY id;
--> 1 | NULL | NULL
--> 2 | NULL | NULL
--> 3 | 1990 | NULL
--> 4 | 2001 | true

SELECT version, operation FROM (DESCRIBE HISTORY ships LIMIT 1);
--> 4 | WRITE

-- A failure or a rollback takes the new column away again.
INSERT WITH SCHEMA EVOLUTION INTO ships BY NAME SELECT 1 / (id - 4) AS ratio FROM ships;
--> error: 22012

BEGIN ATOMIC
  INSERT WITH SCHEMA EVOLUTION INTO ships BY NAME SELECT 'x' AS owner;
  SELECT owner FROM ships;
  SIGNAL SQLSTATE '45000';
END;
--> error: 45000

SELECT * FROM ships WHERE id = 3;
--> 3 | NULL | NULL | 1990 | NULL

-- Fields go by name, also inside arrays.
CREATE TABLE routes (stops ARRAY<STRUCT<port: STRING, day: BIGINT>>);
INSERT INTO routes BY NAME SELECT array(named_struct('day', 1, 'port', 'Oslo'), NULL) AS stops;
INSERT INTO routes BY NAME SELECT array(named_struct('day', 2)) AS stops;
SELECT * FROM routes;
--> [{Oslo, 1}, null]
--> [{null, 2}]

INSERT INTO routes BY NAME SELECT array(named_struct('day', 2, 'port', 'Kiel', 'pier', 4)) AS stops;
--> error: KD000 INCOMPATIBLE_DATA_FOR_TABLE.EXTRA_STRUCT_FIELDS

-- A table may start without columns.
CREATE TABLE landing;
INSERT WITH SCHEMA EVOLUTION INTO landing SELECT 1 AS n;
SELECT * FROM landing;
--> columns: n int
--> 1

-- Untyped NULLs take the type that is offered.
CREATE TABLE vague AS SELECT 1 AS id, NULL AS n, array() AS list;
INSERT WITH SCHEMA EVOLUTION INTO vague BY NAME SELECT 2 AS id, 5L AS n, array('a') AS list;
SELECT * FROM vague ORDER BY id;
--> columns: id int | n bigint | list array<string>
--> 1 | NULL | []
--> 2 | 5 | [a]

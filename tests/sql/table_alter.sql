CREATE TABLE trees (id INT, kind VARCHAR(4), site STRUCT<x: INT, y: INT>, planted DATE) CLUSTER BY (id);
INSERT INTO trees VALUES (1, 'oak', named_struct('x', 1, 'y', 2), '2020-05-01'), (2, 'elm', NULL, NULL);
ALTER TABLE trees ADD COLUMNS (girth DECIMAL(4,1) COMMENT 'cm' AFTER id, site.z INT FIRST);
ALTER TABLE trees RENAME COLUMN id TO tag;
ALTER TABLE trees RENAME COLUMN site.x TO east;
ALTER TABLE trees DROP COLUMN site.y;
ALTER TABLE trees ALTER COLUMN kind TYPE STRING, tag TYPE BIGINT, site.east TYPE DOUBLE;
ALTER TABLE trees ALTER COLUMN planted FIRST;
INSERT INTO trees (tag, kind) VALUES (5000000000, 'hornbeam');
SELECT * FROM trees ORDER BY tag;
--> columns: planted date | tag bigint | girth decimal(4,1) | kind string | site struct<z:int,east:double>
--> 2020-05-01 | 1 | NULL | oak | {null, 1.0}
--> NULL | 2 | NULL | elm | NULL
--> NULL | 5000000000 | NULL | hornbeam | NULL

SELECT * FROM trees VERSION AS OF 1 WHERE id = 1;
--> 1 | oak | {1, 2} | 2020-05-01

SHOW TBLPROPERTIES trees;
--> clusteringColumns | [["tag"]]

ALTER TABLE trees ALTER COLUMN tag TYPE INT;
--> error: 0AKDC

ALTER TABLE trees DROP COLUMN tag;
--> error: 0AKDC DELTA_UNSUPPORTED_DROP_CLUSTERING_COLUMN

ALTER TABLE trees RENAME COLUMN kind TO Girth;
--> error: 42710 FIELD_ALREADY_EXISTS

ALTER TABLE trees ADD COLUMN kind.sort INT;
--> error: 42K09

-- Nothing of a failed statement stays.
ALTER TABLE trees ADD COLUMNS (height INT, kind INT);
--> error: 42710 FIELD_ALREADY_EXISTS

SELECT height FROM trees;
--> error: 42703

ALTER TABLE trees ALTER COLUMN planted SET NOT NULL;
--> error: 23512 DELTA_NEW_NOT_NULL_VIOLATION 2 rows

ALTER TABLE trees ADD CONSTRAINT short CHECK (length(kind) < 4);
--> error: 23512 DELTA_NEW_CHECK_CONSTRAINT_VIOLATION 1 rows

ALTER TABLE trees ADD CONSTRAINT named CHECK (kind <> '');
--> ok

ALTER TABLE trees RENAME COLUMN kind TO species;
--> error: 42K09 DELTA_CONSTRAINT_DEPENDENT_COLUMN_CHANGE

ALTER TABLE trees SET TBLPROPERTIES ('delta.constraints.sly' = 'false');
--> error: 42939

ALTER TABLE trees SET TBLPROPERTIES ('delta.appendOnly' = 'yes');
--> error: 22023

ALTER TABLE trees DROP CONSTRAINT named;
ALTER TABLE trees CLUSTER BY NONE;
ALTER TABLE trees DROP COLUMNS IF EXISTS (tag, site, absent);
ALTER TABLE trees ALTER COLUMN girth SET DEFAULT 1.5;
CREATE SCHEMA park;
ALTER TABLE trees RENAME TO park.plants;
ALTER TABLE park.plants RENAME TO growth;
INSERT INTO park.growth (kind) VALUES ('ash');
SELECT * FROM park.growth WHERE kind = 'ash';
--> NULL | 1.5 | ash

SELECT operation FROM (DESCRIBE HISTORY park.growth LIMIT 5) ORDER BY version;
--> DROP CONSTRAINT
--> CLUSTER BY
--> DROP COLUMNS
--> CHANGE COLUMN
--> WRITE

CREATE TABLE orchard (lines ARRAY<STRUCT<n: INT>>, notes MAP<STRING, STRUCT<seen: INT>>);
INSERT INTO orchard VALUES (array(struct(1), NULL), map('k', struct(2))), (NULL, NULL);
ALTER TABLE orchard ADD COLUMNS (lines.element.sort STRING, notes.value.author STRING FIRST);
ALTER TABLE orchard ALTER COLUMN lines.element.n TYPE DECIMAL(12,1);
SELECT * FROM orchard;
--> [{1.0, null}, null] | {k -> {null, 2}}
--> NULL | NULL

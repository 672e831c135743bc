-- What a later session finds in the warehouse of make.sql.
SELECT catalog_name, schema_name, comment FROM shop.information_schema.schemata ORDER BY 2;
--> shop | information_schema | NULL
--> shop | stock | on the shelves

USE shop.stock;
SELECT table_name, table_type, comment FROM information_schema.tables ORDER BY 1;
--> dear | VIEW | NULL
--> deliveries | MANAGED | NULL
--> items | MANAGED | NULL
--> kinds | MANAGED | NULL
--> marked | MANAGED | NULL
--> raw | MANAGED | NULL
--> suppliers | MANAGED | who delivers
--> totals | MATERIALIZED_VIEW | NULL

SELECT * FROM items ORDER BY id;
--> 10 | bolt | 1.50 | 3.00 | a/b c
--> 15 | nut | 4.00 | 8.00 | NULL
--> 20 | pin | 1.50 | 3.00 | ""

SHOW CREATE TABLE items;
--> "CREATE TABLE shop.stock.items (\n  id BIGINT GENERATED ALWAYS AS IDENTITY (START WITH 10 INCREMENT BY 5),\n  name VARCHAR(8) NOT NULL COMMENT 'short',\n  price DECIMAL(8,2) DEFAULT 1.50,\n  doubled DECIMAL(10,2) GENERATED ALWAYS AS (CAST(price * 2 AS DECIMAL(10, 2))),\n  supplier STRING,\n  CONSTRAINT priced CHECK (price > 0),\n  CONSTRAINT items_fk FOREIGN KEY (supplier) REFERENCES shop.stock.suppliers (code))\nUSING delta\nPARTITIONED BY (supplier)\nTBLPROPERTIES (\n  'delta.checkpointInterval' = '3',\n  'delta.enableChangeDataFeed' = 'true',\n  'team' = 'buyers')\n"

SELECT name, price FROM items VERSION AS OF 1 ORDER BY id;
--> bolt | 1.50
--> nut | 1.50
--> pin | 1.50

SELECT _commit_version, _change_type, name, price FROM table_changes('items', 2) ORDER BY 1, 2;
--> 2 | update_postimage | nut | 4.00
--> 2 | update_preimage | nut | 1.50
--> 3 | insert | gone | 9.00
--> 4 | delete | gone | 9.00

SELECT version, operation FROM (DESCRIBE HISTORY items);
--> 4 | DELETE
--> 3 | WRITE
--> 2 | UPDATE
--> 1 | WRITE
--> 0 | CREATE TABLE

SHOW GRANTS ON TABLE items;
--> clerks | SELECT | TABLE | shop.stock.items

SHOW GRANTS ON EXTERNAL LOCATION dock;
--> clerks | READ FILES | EXTERNAL LOCATION | dock

SELECT tag_name, tag_value FROM information_schema.table_tags UNION ALL SELECT tag_name, tag_value FROM information_schema.column_tags ORDER BY 1;
--> shown | yes
--> tier | gold

SHOW VOLUMES;
--> stock | scans

SELECT * FROM kinds WHERE loose = 'AB';
--> columns: tiny tinyint | small smallint | single float | nan double | wide decimal(38,1) | flag boolean | bytes binary | day date | instant timestamp | wall timestamp_ntz | clock time(6) | months interval year to month | shifts array<interval hour> | loose string collate UTF8_LCASE | deep map<string,array<struct<a b:int>>> | doc variant | nothing void
--> 1 | 2 | 1.5 | NaN | -12345678901234567890.5 | true | 00FF | 0001-01-01 | 2026-01-31 08:00:00.000001 | 1899-12-31 23:59:59 | 07:08:09 | INTERVAL '1-2' YEAR TO MONTH | [INTERVAL '03' HOUR, null] | Ab | {k -> [{1}]} | {"a":[1,"x"]} | NULL

SHOW TBLPROPERTIES kinds;
--> clusteringColumns | [["tiny"]]
--> delta.columnMapping.mode | name
--> delta.enableRowTracking | true

SELECT count(*), count_if(hundred = 3) FROM marked;
--> 8900 | 0

COPY INTO deliveries FROM '/Volumes/inbox' FILEFORMAT = CSV FORMAT_OPTIONS ('header' = 'true', 'inferSchema' = 'true');
SELECT count(*), (SELECT max(sku) FROM raw) FROM deliveries;
--> 2 | nut

SELECT gross(4), (SELECT count(*) FROM cheaper(2)), (SELECT item FROM dear), (TABLE totals);
--> 5.0 | 2 | nut | 2

DECLARE total BIGINT;
CALL stock('washer', total);
REFRESH MATERIALIZED VIEW totals;
SELECT total, id, price, doubled, (TABLE totals) FROM items WHERE name = 'washer';
--> 4 | 30 | 1.50 | 3.00 | 3

INSERT INTO items (name, price) VALUES ('free', 0);
--> error: 23001 DELTA_VIOLATE_CONSTRAINT_WITH_VALUES

INSERT INTO items (name) VALUES ('far too long');
--> error: 22001 DELTA_EXCEED_CHAR_VARCHAR_LIMIT

TABLE passing;
--> error: 42P01 TABLE_OR_VIEW_NOT_FOUND

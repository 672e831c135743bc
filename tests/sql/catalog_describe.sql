CREATE TABLE orders (
  id BIGINT GENERATED ALWAYS AS IDENTITY PRIMARY KEY,
  `unit price` DECIMAL(6,2) NOT NULL DEFAULT 0 COMMENT 'it\'s net' CONSTRAINT priced CHECK (`unit price` >= 0),
  region VARCHAR(8))
PARTITIONED BY (region) COMMENT 'sales' TBLPROPERTIES ('team' = 'east');
INSERT INTO orders (region) VALUES ('north'), ('east'), ('north');
DESCRIBE orders;
--> id | bigint | NULL
--> unit price | decimal(6,2) | it's net
--> region | varchar(8) | NULL
--> # Partition Information | "" | ""
--> # col_name | data_type | comment
--> region | varchar(8) | NULL

SHOW CREATE TABLE orders;
--> "CREATE TABLE main.default.orders (\n  id BIGINT NOT NULL GENERATED ALWAYS AS IDENTITY (START WITH 1 INCREMENT BY 1),\n  `unit price` DECIMAL(6,2) NOT NULL DEFAULT 0 COMMENT 'it\\'s net',\n  region VARCHAR(8),\n  CONSTRAINT priced CHECK (`unit price` >= 0),\n  CONSTRAINT orders_pk PRIMARY KEY (id))\nUSING delta\nPARTITIONED BY (region)\nCOMMENT 'sales'\nTBLPROPERTIES (\n  'team' = 'east')\n"

DESCRIBE TABLE orders region;
--> col_name | region
--> data_type | varchar(8)
--> comment | "NULL"

DESCRIBE QUERY SELECT id + 0.5 AS half FROM orders;
--> half | decimal(22,1) | NULL

SHOW COLUMNS IN orders;
--> id
--> unit price
--> region

SHOW PARTITIONS orders;
--> east
--> north

SHOW TBLPROPERTIES orders;
--> delta.constraints.priced | `unit price` >= 0
--> team | east

SELECT column_name, data_type, is_nullable, is_identity, column_default, partition_index FROM information_schema.columns ORDER BY ordinal_position;
--> id | LONG | NO | YES | NULL | NULL
--> unit price | DECIMAL | NO | NO | 0 | NULL
--> region | STRING | YES | NO | NULL | 0

CREATE VIEW regions (name) COMMENT 'all' AS SELECT DISTINCT region FROM orders;
SHOW CREATE TABLE regions;
--> "CREATE VIEW main.default.regions (\n  name)\nCOMMENT 'all'\nAS SELECT DISTINCT region FROM orders\n"

SHOW SCHEMAS LIKE 'def*|nothing';
--> default

SHOW FUNCTIONS LIKE 'abs';
--> abs

DESCRIBE EXTENDED orders;
DESCRIBE EXTENDED orders AS JSON;
DESCRIBE DETAIL orders;
DESCRIBE HISTORY orders;
DESCRIBE SCHEMA EXTENDED default;
DESCRIBE CATALOG main;
DESCRIBE FUNCTION EXTENDED abs;
SHOW TABLE EXTENDED LIKE 'orders';
ANALYZE TABLE orders COMPUTE STATISTICS FOR COLUMNS region;
CACHE TABLE orders;
UNCACHE TABLE IF EXISTS absent;
REFRESH TABLE orders;
EXPLAIN DELETE FROM orders WHERE id = 1;
SELECT count(*) FROM orders;
--> 3

DESCRIBE FUNCTION absent;
--> error: 42883

SHOW PARTITIONS regions;
--> error: 42601

SELECT tableName FROM (SHOW TABLES) WHERE tableName LIKE 'o%';
--> orders

SELECT format, partitionColumns FROM (DESCRIBE DETAIL orders);
--> delta | [region]

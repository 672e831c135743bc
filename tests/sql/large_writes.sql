-- What writes do only when a table has many rows.
CREATE TABLE stock (id BIGINT, name STRING, state STRING, count INT, source STRING) TBLPROPERTIES (delta.enableChangeDataFeed = true);
--> ok

CREATE TABLE delivered AS SELECT id, 'a long article name ' || id AS name, 'state ' || id % 3 AS state, CAST(id % 50 AS INT) AS count FROM range(140000);
--> ok

INSERT INTO stock SELECT *, 'first' FROM delivered;
--> 140000 | 140000

-- The join is too large for nested loops.
SET lakescript.optimizer = true;
--> ok

-- Scattered rows move to the end of the table, and are still updates to the change feed.
MERGE INTO stock t USING (SELECT id * 1009 AS id FROM range(150)) s ON t.id = s.id
WHEN MATCHED AND t.count = 9 THEN DELETE
WHEN MATCHED THEN UPDATE SET name = 'renamed', count = -t.count
WHEN NOT MATCHED THEN INSERT (id, count) VALUES (s.id, 1);
--> 150 | 136 | 3 | 11

SELECT _change_type, count(*), sum(id), sum(count), count(DISTINCT name) FROM table_changes('stock', 2) GROUP BY 1 ORDER BY 1;
--> delete | 3 | 154377 | 27 | 3
--> insert | 11 | 1598256 | 11 | 0
--> update_postimage | 136 | 9522942 | -3392 | 1
--> update_preimage | 136 | 9522942 | 3392 | 136

BEGIN TRANSACTION;
UPDATE stock SET name = upper(name) WHERE id % 7 = 0;
UPDATE stock SET name = name || '!' WHERE id % 14 = 0;
SELECT count(*), count_if(name LIKE 'A%!'), count_if(name LIKE 'A%') FROM stock;
ROLLBACK;
--> 140008 | 9990 | 19980

SELECT count(*), count_if(name LIKE 'a%'), sum(count) FROM stock;
--> 140008 | 139861 | 3423200

-- Strings that suit a dictionary, and then no longer do.
UPDATE stock SET state = 'sold' WHERE id % 2 = 0;
--> 70005

SELECT state, count(*) FROM stock GROUP BY 1 ORDER BY 1;
--> NULL | 6
--> sold | 70005
--> state 0 | 23332
--> state 1 | 23333
--> state 2 | 23332

UPDATE stock SET state = 'sold to ' || id WHERE id % 2 = 0;
--> 70005

SELECT count(DISTINCT state), max(state), count(DISTINCT source) FROM stock;
--> 70008 | state 2 | 1

SELECT count(*), sum(count), count(DISTINCT state) FROM stock VERSION AS OF 1;
--> 140000 | 3430000 | 3

SELECT count(*), count_if(name = 'renamed') FROM delivered;
--> 140000 | 0

-- Rewrites that would give a wrong answer or a needless error if they went a step too far.
CREATE TABLE readings AS SELECT CAST(id AS INT) AS n, id % 7 AS bucket, 'tag' || id % 3 AS tag FROM range(20000);
CREATE TABLE names AS SELECT name COLLATE UTF8_LCASE AS name FROM VALUES ('ab'), ('AB'), ('Ab'), ('c') AS t(name);
DECLARE zero INT DEFAULT 0;
--> ok

-- An earlier term guards a bound that would fail.
SELECT count(*) FROM readings WHERE zero <> 0 AND n < 10 div zero;
--> 0

SELECT count(*) FROM readings WHERE n < 10 div zero;
--> error: 22012 DIVIDE_BY_ZERO

-- A term is tried on every value in the column's range, including some that fail and that no row left has.
SELECT count(*) FROM readings WHERE bucket <> 3 AND 12 div (bucket - 3) = 6;
--> 2857

-- A wider key that does not fit the column matches nothing, through the index too.
BEGIN
  DECLARE found, pass BIGINT DEFAULT 0;
  WHILE pass < 20 DO
    SET found = found + (SELECT count(*) FROM readings WHERE n = pass % 2 * 4294967296 + 5);
    SET pass = pass + 1;
  END WHILE;
  SELECT found;
END;
--> 10

-- Outer values that are equal only under their collation each get their own result.
SELECT name, (SELECT max(ascii(name) + n) FROM readings WHERE n < length(name)) FROM names;
--> ab | 98
--> AB | 66
--> Ab | 66
--> c | 99

-- A subquery in the select list keeps the order of the rows.
SELECT n, (SELECT count(*) FROM readings r WHERE r.bucket = t.n) FROM (SELECT n FROM readings WHERE n BETWEEN 5 AND 8 ORDER BY n DESC) t ORDER BY n DESC;
--> 8 | 0
--> 7 | 0
--> 6 | 2857
--> 5 | 2857

-- A filtered copy keeps the order of its source, on any number of workers.
CREATE TABLE copied AS SELECT id FROM range(300000) WHERE id % 5 = 0;
SELECT count(*), count_if(id <> previous + 5) FROM (SELECT id, lag(id) OVER (ORDER BY 0) AS previous FROM copied);
--> 60000 | 0

-- Enough groups for the table to be sized ahead, with keys that arrive in order and at random.
SELECT count(*), sum(c) FROM (SELECT count(*) AS c FROM range(200000) GROUP BY id div 2)
UNION ALL SELECT count(*), sum(c) FROM (SELECT count(*) AS c FROM range(200000) GROUP BY id * 7919 % 100003 * 1000003)
UNION ALL SELECT count(*), sum(c) FROM (SELECT count(*) AS c FROM range(200000) GROUP BY id div 400, 'a long key number ' || id % 200);
--> 100000 | 200000
--> 100003 | 200000
--> 100000 | 200000

-- A correlated subquery in an assignment becomes a join, which keeps the rows that have no match.
CREATE TABLE buckets AS SELECT id AS bucket, CAST(-1 AS BIGINT) AS rows, 0 AS top FROM range(5, 9);
UPDATE buckets b SET rows = (SELECT count(*) FROM readings r WHERE r.bucket = b.bucket), top = (SELECT max(n) FROM readings r WHERE r.bucket = b.bucket);
SELECT * FROM buckets;
--> 5 | 2857 | 19997
--> 6 | 2857 | 19998
--> 7 | 0 | NULL
--> 8 | 0 | NULL

UPDATE buckets b SET top = (SELECT n FROM readings r WHERE r.bucket = b.bucket);
--> error: 21000 SCALAR_SUBQUERY_TOO_MANY_ROWS

-- A join on ranges of doubles orders NaN above everything and takes the zeros for equal.
SELECT x, count(low) FROM VALUES (double('NaN')), (double('-0.0')), (-2.5D), (NULL) AS points(x)
LEFT JOIN (SELECT double(id) AS low, if(id = 19, double('NaN'), id + 1D) AS high FROM range(-20, 20)) ON x >= low AND x <= high GROUP BY x;
--> NaN | 1
--> 0.0 | 2
--> -2.5 | 1
--> NULL | 0

-- As in Spark, IN and NOT IN over a subquery give false where the standard gives NULL.
SELECT x, x IN (SELECT top FROM buckets), x NOT IN (SELECT top FROM buckets), x NOT IN (SELECT 5) FROM VALUES (19997), (1), (NULL) AS t(x);
--> 19997 | true | false | true
--> 1 | false | false | true
--> NULL | false | false | false

-- So many distinct values that they are dealt into piles, with and without groups, and with repeats that come late.
CREATE TABLE spread AS SELECT id % 150000 % 3 AS k, nullif(id % 150000 * 1000003, 7000021) AS v FROM range(200000);
SELECT count(DISTINCT v), sum(DISTINCT v) div 1000003, count(*) FROM spread;
--> 149999 | 11249924993 | 200000

SELECT k, count(DISTINCT v), count(v) FROM spread GROUP BY k;
--> 0 | 50000 | 66667
--> 1 | 49999 | 66665
--> 2 | 50000 | 66666

-- Every grouping set reads the same finest groups.
SELECT a, median(id) FROM (SELECT id, id % 2 AS a FROM range(100000)) GROUP BY ROLLUP (a);
--> NULL | 49999.5
--> 0 | 49999.0
--> 1 | 50000.0

-- One worker's share of a sum may overflow where the whole does not.
SELECT sum(s) FROM (
  SELECT sum(CASE WHEN id IN (16384, 16385) THEN 5000000000000000000 WHEN id = 0 THEN -5000000000000000000 ELSE 0 END) AS s
  FROM range(65536) GROUP BY if(id % 16384 < 2, -1, id));
--> 5000000000000000000

-- The join is too large for nested loops.
SET lakescript.optimizer = true;
SELECT count(*) FROM (SELECT 'a long key number ' || id AS k FROM range(190000)) a
JOIN (SELECT 'a long key number ' || id * 2 AS k FROM range(180000)) b USING (k);
--> 95000

-- Long keys that repeat, and one that is NULL.
CREATE TABLE long_keys AS SELECT id, nullif('a long key number ' || id % 60000, 'a long key number 7') AS k FROM range(70000);
SELECT count(*), count(b.id), count(a.id) FROM long_keys a FULL JOIN long_keys b ON a.k = b.k;
--> 90000 | 89998 | 89998

SELECT count(*) FROM long_keys a WHERE NOT EXISTS (SELECT 1 FROM long_keys b WHERE b.k = a.k AND b.id > a.id);
--> 60001

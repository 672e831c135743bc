-- What queries do only when they have many rows.
CREATE TABLE visits AS
SELECT id, CAST(nullif(id * 7919 % 53, 5) AS INT) AS shop, id * id % 99991 * 1000003 AS device, 7 AS release,
  DATE '2024-01-01' + CAST(nullif(id * 31 % 400, 9) AS INT) AS day, 'a long page name ' || id * 17 % 9001 AS page,
  nullif(id % 1000, 0) / 8 AS seconds
FROM range(70000);
--> ok

CREATE TABLE shops AS
SELECT CAST(id AS INT) AS shop, nullif('a long region name ' || id % 5, 'a long region name 4') AS region, nullif(id % 4, 0) AS size
FROM range(40);
--> ok

-- A shop without a region and size, and no shop at all, are one group.
SELECT region, size, count(*) FROM (SELECT v.id, region, size FROM visits v LEFT JOIN shops USING (shop))
WHERE id > 10 GROUP BY ALL ORDER BY 1, 2 LIMIT 5;
--> NULL | NULL | 21129
--> NULL | 1 | 2641
--> NULL | 2 | 2641
--> NULL | 3 | 2641
--> a long region name 0 | NULL | 2641

SELECT region, size, count(*), grouping_id() FROM visits JOIN shops USING (shop) GROUP BY ROLLUP (region, size) ORDER BY 1, 2, 4 LIMIT 5;
--> NULL | NULL | 2642 | 0
--> NULL | NULL | 10566 | 1
--> NULL | NULL | 51510 | 3
--> NULL | 1 | 2641 | 0
--> NULL | 2 | 2641 | 0

SELECT region, count(DISTINCT page) FROM visits JOIN shops USING (shop) GROUP BY CUBE (region) ORDER BY 1, 2 LIMIT 3;
--> NULL | 7623
--> NULL | 9001
--> a long region name 0 | 7284

-- Many groups, with a filter that keeps an argument from failing.
SELECT count(*), sum(n), sum(parts), max(last) FROM (
  SELECT count(*) AS n, sum(100 DIV (id % 3)) FILTER (WHERE id % 3 > 0) AS parts, max(page) AS last FROM visits GROUP BY device, shop);
--> 69623 | 70000 | 3499950 | a long page name 999

SELECT count(DISTINCT device), count(DISTINCT page, shop), count(DISTINCT id || page) FROM visits;
--> 49996 | 68680 | 70000

SELECT count(*), sum(n) FROM (SELECT count(*) AS n FROM visits GROUP BY page, shop, day);
--> 70000 | 70000

SELECT count(*), count(DISTINCT device) FROM (SELECT DISTINCT device FROM visits LIMIT 3000 OFFSET 10);
--> 3000 | 3000

-- Functions of a date, one of which fails for a day that no row has.
SELECT date_format(day, 'yyyy-MM') AS month, count(*), sum(dayofweek(day)) FROM visits GROUP BY 1 ORDER BY 1 LIMIT 3;
--> NULL | 175 | NULL
--> 2024-01 | 5250 | 20475
--> 2024-02 | 5075 | 20475

SELECT sum(1000 DIV datediff(day, DATE '2024-01-10')) FROM visits;
--> 616350

-- Totals over partitions, and the first rows of each.
SELECT sum(id * total), sum(rows) FROM (
  SELECT id, sum(seconds) OVER (PARTITION BY shop) AS total, count(*) FILTER (WHERE seconds > 60) OVER () AS rows FROM visits);
--> 2.020354884211925E14 | 2543100000

SELECT count(*), sum(id) FROM (SELECT id, rank() OVER (PARTITION BY shop ORDER BY seconds DESC) AS place FROM visits) WHERE place <= 3;
--> 176 | 6307682

SELECT count(*), sum(id) FROM (SELECT id, row_number() OVER (PARTITION BY shop ORDER BY seconds, id) AS place FROM visits) WHERE place = 2;
--> 53 | 1739036

-- A shared query keeps the rows that any reader wants.
WITH daily AS (SELECT shop, year(day) AS y, count(*) AS n FROM visits GROUP BY ALL)
SELECT count(*), sum(a.n - b.n) FROM daily a JOIN daily b USING (shop) WHERE a.y = 2024 AND b.y = 2025 AND a.shop < 20;
--> 19 | 20769

-- Keys too sparse for a bitmap, and a column that is the same in all rows.
SELECT count(*), sum(id) FROM visits JOIN (SELECT id * id * 1000003 AS device FROM range(30)) USING (device) WHERE release IN (7, 9);
--> 30 | 435

SELECT count(*) FROM visits WHERE release = 8 OR release IS NULL;
--> 0

SELECT count(*) FROM visits WHERE shop = 1 OR shop = 2 OR shop = 3 OR shop = 50 OR NOT NOT (day IS NULL);
--> 5446

SELECT count_if(known) FROM (SELECT EXISTS (SELECT 1 FROM shops s WHERE s.shop = v.shop AND s.size > 1) AS known FROM visits v);
--> 26415

SELECT count(*), count(size) FROM visits v LEFT JOIN shops s ON s.shop = v.shop OR s.size = v.id OR s.shop = v.id % 700;
--> 72897 | 41275

SELECT count(*) FROM visits v JOIN shops s ON v.shop = s.shop AND (v.id < 100 AND s.size = 1 OR v.id > 69000 AND s.size = 2);
--> 206

SELECT EXISTS (SELECT 1 FROM visits WHERE id = 3), EXISTS (SELECT 1 FROM visits WHERE page || id LIKE '%69999'), EXISTS (SELECT 1 FROM visits WHERE page = '');
--> true | true | false

-- The first rows lie at the end of the table, and ties still keep its order.
CREATE TABLE events AS SELECT id, id DIV 70000 AS batch, timestamp_seconds(1703894400 + id * 5) AS at FROM range(150000);
--> ok

SELECT id FROM events WHERE id < 140002 ORDER BY batch DESC LIMIT 4;
--> 140000
--> 140001
--> 70000
--> 70001

SELECT id FROM events WHERE id < 140002 QUALIFY row_number() OVER (PARTITION BY id % 2 ORDER BY batch DESC) <= 2 ORDER BY id;
--> 70000
--> 70001
--> 140000
--> 140001

-- A key has values beyond those of the first table that it comes from.
SELECT count(*), max(n) FROM (SELECT count(*) AS n FROM (SELECT shop AS id FROM shops UNION ALL SELECT id * 1009 FROM events) GROUP BY id);
--> 150039 | 2

-- The values between those of the rows would give a hundred gigabytes of text.
SELECT sum(length(repeat('x', n * (2000 - n) * 80))) FROM (SELECT CAST(id % 2 * 2000 AS INT) AS n FROM events ORDER BY id LIMIT 9000);
--> 0

-- The date of a moment depends on the time zone.
SET TIME ZONE 'Pacific/Kiritimati';
SELECT count_if(to_date(at) = '2024-01-03'), count_if(year(at) < 2024), count_if(DATE '2024-01-07' <= date(at)) FROM events;
--> 17280 | 24480 | 21840

SELECT (SELECT count(*) FROM events WHERE to_date(at) = '2024-01-03'), (SELECT count(*) FROM events WHERE year(at) < 2024),
  (SELECT count(*) FROM events WHERE DATE '2024-01-07' <= date(at));
--> 17280 | 24480 | 21840

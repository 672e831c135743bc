-- Aggregate functions: types, NULLs, overflow, and inputs large enough for several workers.
CREATE TABLE sale (shop STRING, item STRING, units INT, price DECIMAL(6,2), weight DOUBLE);
INSERT INTO sale VALUES
  ('north', 'a lamp with a long name', 3, 19.99, 1.5), ('north', 'pen', NULL, 0.75, NULL), ('north', 'ink', 5, NULL, 0.25),
  ('south', 'pen', 2, 0.80, 0.5), ('south', NULL, 2, 4.00, 8), ('west', NULL, NULL, NULL, NULL);
--> ok

SELECT shop, count(*) AS n, count(units, price) AS pairs, sum(units) AS u, sum(price) AS p, avg(units) AS mu, avg(price) AS mp,
  min(item) AS lo, max(weight) AS hi
FROM sale GROUP BY shop ORDER BY shop;
--> columns: shop string | n bigint | pairs bigint | u bigint | p decimal(16,2) | mu double | mp decimal(10,6) | lo string | hi double
--> north | 3 | 1 | 8 | 20.74 | 4.0 | 10.370000 | a lamp with a long name | 1.5
--> south | 2 | 2 | 4 | 4.80 | 2.0 | 2.400000 | pen | 8.0
--> west | 1 | 0 | NULL | NULL | NULL | NULL | NULL | NULL

SELECT count(*), sum(units), avg(price), max(item), collect_list(item), listagg(item), median(units), stddev(units), count_if(units > 0),
  approx_count_distinct(item), bit_or(units), first(item)
FROM sale WHERE shop = 'east';
--> 0 | NULL | NULL | NULL | [] | NULL | NULL | NULL | 0 | 0 | NULL | NULL

-- Constants, one of them NULL.
SELECT shop, sum(2), avg(1.5), count(NULL), sum(CAST(NULL AS INT)), max('k'), collect_list(7) FROM sale GROUP BY shop ORDER BY shop;
--> north | 6 | 1.50000 | 0 | NULL | k | [7, 7, 7]
--> south | 4 | 1.50000 | 0 | NULL | k | [7, 7]
--> west | 2 | 1.50000 | 0 | NULL | k | [7]

SELECT min(x), max(x) FROM VALUES (double('NaN')), (1), (double('-Infinity')) AS t(x);
--> -Infinity | NaN

SELECT min(x), max(x), max_by(array(x.a), x) FROM VALUES (named_struct('a', 2, 'b', 'x')), (named_struct('a', 1, 'b', 'y')), (NULL) AS t(x);
--> {1, y} | {2, x} | [2]

SELECT sum(x) AS total, avg(x) AS mean FROM VALUES (INTERVAL '1' DAY), (INTERVAL '2' DAY) AS t(x);
--> columns: total interval day | mean interval day to second
--> INTERVAL '3' DAY | INTERVAL '1 12:00:00' DAY TO SECOND

SELECT sum(x) FROM VALUES (-9223372036854775807), (-2) AS t(x);
--> error: 22003 ARITHMETIC_OVERFLOW

-- This total passes 128 bits several times over, and must not wrap into range.
SELECT sum(CAST(repeat('9', 38) AS DECIMAL(38,0)) - id) FROM range(7);
--> error: 22003 ARITHMETIC_OVERFLOW

SELECT sum(x) FROM VALUES (INTERVAL '2147483647' MONTH), (INTERVAL '1' MONTH) AS t(x);
--> error: 22015 INTERVAL_ARITHMETIC_OVERFLOW

SELECT g, try_sum(x) FROM VALUES (1, 9223372036854775807), (1, 1), (2, 5) AS t(g, x) GROUP BY g ORDER BY g;
--> 1 | NULL
--> 2 | 5

-- Few groups, with values that are small, too large to add in lanes, and beyond 64 bits in total.
SELECT id % 3 AS g, count(*), count(nullif(id % 7, 0)), sum(id - 20000), sum(id * 1000000000), avg(nullif(id % 7, 0)),
  sum(CAST(id AS DECIMAL(18,0)) * 10000000000000), sum(CAST(-id * 20000000000000 AS DECIMAL(18,0))), min(-id), max(string(id))
FROM range(40001) GROUP BY g ORDER BY g;
--> 0 | 13334 | 11429 | -6667 | 266673333000000000 | 3.4999562516405636 | 2666733330000000000000 | -5333466660000000000000 | -39999 | 9999
--> 1 | 13334 | 11429 | 6667 | 266686667000000000 | 3.4998687549216903 | 2666866670000000000000 | -5333733340000000000000 | -40000 | 9997
--> 2 | 13333 | 11428 | 0 | 266660000000000000 | 3.4998249912495627 | 2666600000000000000000 | -5333200000000000000000 | -39998 | 9998

SELECT sum(id), sum(CAST(id * 20000000000000 AS DECIMAL(18,0))), round(stddev(id), 6), var_pop(0.1D), median(id), mode(id % 7 DIV 2),
  collect_set(id % 4), count_if(id % 2 = 0), bit_xor(id), round(corr(id, id % 100), 9), round(kurtosis(id), 6)
FROM range(40001);
--> 800020000 | 16000400000000000000000 | 11547.438396 | 0.0 | 20000.0 | 0 | [0, 1, 2, 3] | 20001 | 40000 | 0.002425441 | -1.2

SELECT first(id), last(id), slice(collect_list(id), 30000, 2), right(listagg(id, ','), 11) FROM (SELECT id FROM range(40000) ORDER BY id DESC);
--> 39999 | 0 | [10000, 9999] | 5,4,3,2,1,0

SELECT approx_count_distinct(id % 300), approx_count_distinct(id % 700), approx_count_distinct(id),
  approx_count_distinct(string(id), 0.01)
FROM range(20000);
--> 296 | 698 | 19522 | 20077

SELECT percentile(units, array(0, 0.4, 1)), percentile(price, 0.5, units), percentile_disc(0.5) WITHIN GROUP (ORDER BY price DESC),
  approx_percentile(price, array(0.5, 0.51)), mode(item), approx_top_k(units, 1), histogram_numeric(units, 2)
FROM sale;
--> [2.0, 2.2, 5.0] | 4.0 | 4.0 | [0.80, 4.00] | pen | [{2, 2}] | [{2, 3.0}, {5, 1.0}]

SELECT listagg(shop, '/') WITHIN GROUP (ORDER BY units DESC NULLS FIRST, shop), listagg(DISTINCT shop) WITHIN GROUP (ORDER BY shop DESC),
  min_by(item, weight), max_by(item, weight), regr_avgx(units, price), regr_count(units, price)
FROM sale;
--> north/west/north/north/south/south | westsouthnorth | ink | NULL | 8.263333 | 3

SELECT percentile(units, 1.5) FROM sale;
--> error: 42K09 DATATYPE_MISMATCH.VALUE_OUT_OF_RANGE

SELECT percentile(units, 0.5, -units) FROM sale;
--> error: 22003 NEGATIVE_VALUES_IN_FREQUENCY_EXPRESSION

SELECT percentile_cont(0.5) FROM sale;
--> error: 42K0K INVALID_WITHIN_GROUP_EXPRESSION.WITHIN_GROUP_MISSING

SELECT listagg(item, shop) FROM sale;
--> error: 42K09 DATATYPE_MISMATCH.NON_FOLDABLE_INPUT

SELECT max(map(1, 2));
--> error: 42K09 DATATYPE_MISMATCH.INVALID_ORDERING_TYPE

SELECT hll_sketch_estimate(hll_sketch_agg(units)) FROM sale;
--> error: 0A000

-- More distinct values than are counted on arrival.
SELECT g, mode(x), size(collect_set(x)), approx_top_k(x, 1, 1000000)
FROM (SELECT id % 2 AS g, if(id % 1000 < 2, -1 - id % 2, id DIV 2 % 90000) AS x FROM range(200000)) GROUP BY g ORDER BY g;
--> 0 | -1 | 89821 | [{-1, 200}]
--> 1 | -2 | 89821 | [{-2, 200}]

-- Each kind of key has a loop of its own, and all must agree with sorting.
WITH keyed AS (
  SELECT id, id % 7 AS g, nullif(id * 7919 % 5003, 12) AS n, n - 2500.0D AS x, CAST(n - 2500 AS DECIMAL(30,2)) AS wide,
    CAST(n AS STRING) AS short, repeat('k', CAST(n % 15 AS INT)) || n AS mixed
  FROM range(5003))
SELECT count(*), bool_and(picked = sorted) FROM (
  SELECT
    array(max_by(id, n), min_by(id, x), max_by(id, wide), min_by(id, wide), min_by(id, short), max_by(id, mixed), min_by(id, mixed)) AS picked,
    array(array_max(collect_list(if(n IS NULL, NULL, (n, id)))).id, array_min(collect_list(if(n IS NULL, NULL, (x, id)))).id,
      array_max(collect_list(if(n IS NULL, NULL, (wide, id)))).id, array_min(collect_list(if(n IS NULL, NULL, (wide, id)))).id,
      array_min(collect_list(if(n IS NULL, NULL, (short, id)))).id, array_max(collect_list(if(n IS NULL, NULL, (mixed, id)))).id,
      array_min(collect_list(if(n IS NULL, NULL, (mixed, id)))).id) AS sorted
  FROM keyed GROUP BY g);
--> 7 | true

-- Window functions and their frames.
CREATE TABLE reading (n INT, probe STRING, day DATE, level INT);
INSERT INTO reading VALUES
  (1, 'a', '2024-01-01', 4), (2, 'a', '2024-01-02', NULL), (3, 'a', '2024-01-02', 9), (4, 'a', '2024-01-06', 1), (5, 'a', NULL, 2),
  (6, 'b', '2024-01-03', NULL), (7, 'b', '2024-01-04', 6), (8, NULL, '2024-01-04', 3);
--> ok

SELECT n, row_number() OVER (PARTITION BY probe ORDER BY day, n), rank() OVER w, dense_rank() OVER w, percent_rank() OVER w, cume_dist() OVER w,
  ntile(3) OVER (ORDER BY n)
FROM reading WINDOW w AS (PARTITION BY probe ORDER BY day) ORDER BY n;
--> 1 | 2 | 2 | 2 | 0.25 | 0.4 | 1
--> 2 | 3 | 3 | 3 | 0.5 | 0.8 | 1
--> 3 | 4 | 3 | 3 | 0.5 | 0.8 | 1
--> 4 | 5 | 5 | 4 | 1.0 | 1.0 | 2
--> 5 | 1 | 1 | 1 | 0.0 | 0.2 | 2
--> 6 | 1 | 1 | 1 | 0.0 | 0.5 | 2
--> 7 | 2 | 2 | 2 | 1.0 | 1.0 | 3
--> 8 | 1 | 1 | 1 | 0.0 | 1.0 | 3

SELECT n, lag(level) OVER w, lead(level, 2, -n) OVER w, lag(level, -1) OVER w, lag(level) IGNORE NULLS OVER w, lead(level, 1, 0) IGNORE NULLS OVER w,
  nth_value(level, 2) OVER w, nth_value(level, 2) IGNORE NULLS OVER w, last(level, true) OVER w, lag(struct(n, probe)) OVER w
FROM reading WINDOW w AS (PARTITION BY probe ORDER BY n) ORDER BY n;
--> 1 | NULL | 9 | NULL | NULL | 9 | NULL | NULL | 4 | NULL
--> 2 | 4 | 1 | 9 | 4 | 9 | NULL | NULL | 4 | {1, a}
--> 3 | NULL | 2 | 1 | 4 | 1 | NULL | 9 | 9 | {2, a}
--> 4 | 9 | -4 | 2 | 9 | 2 | NULL | 9 | 1 | {3, a}
--> 5 | 1 | -5 | NULL | 1 | 0 | NULL | 9 | 2 | {4, a}
--> 6 | NULL | -6 | 6 | NULL | 6 | NULL | NULL | NULL | NULL
--> 7 | NULL | -7 | NULL | NULL | 0 | 6 | NULL | 6 | {6, b}
--> 8 | NULL | -8 | NULL | NULL | 0 | NULL | NULL | 3 | NULL

SELECT n, sum(level) OVER (), sum(level) OVER (PARTITION BY probe), sum(level) OVER (PARTITION BY probe ORDER BY day),
  collect_list(n) OVER (PARTITION BY probe ORDER BY n ROWS BETWEEN 1 PRECEDING AND 2 FOLLOWING),
  count(*) OVER (PARTITION BY probe ORDER BY n ROWS BETWEEN 3 PRECEDING AND 2 PRECEDING),
  min(level) OVER (ORDER BY n ROWS BETWEEN 1 FOLLOWING AND UNBOUNDED FOLLOWING),
  median(level) OVER (PARTITION BY probe)
FROM reading ORDER BY n;
--> 1 | 25 | 16 | 6 | [1, 2, 3] | 0 | 1 | 3.0
--> 2 | 25 | 16 | 15 | [1, 2, 3, 4] | 0 | 1 | 3.0
--> 3 | 25 | 16 | 15 | [2, 3, 4, 5] | 1 | 1 | 3.0
--> 4 | 25 | 16 | 16 | [3, 4, 5] | 2 | 2 | 3.0
--> 5 | 25 | 16 | 2 | [4, 5] | 2 | 3 | 3.0
--> 6 | 25 | 6 | NULL | [6, 7] | 0 | 3 | 6.0
--> 7 | 25 | 6 | 6 | [6, 7] | 0 | 3 | 6.0
--> 8 | 25 | 3 | 3 | [8] | 0 | NULL | 3.0

SELECT n, collect_set(n) OVER (ORDER BY day RANGE BETWEEN 1 PRECEDING AND CURRENT ROW),
  sum(n) OVER (ORDER BY day DESC NULLS FIRST RANGE BETWEEN 2 FOLLOWING AND UNBOUNDED FOLLOWING),
  count(*) OVER (ORDER BY level * 1.5 NULLS LAST RANGE BETWEEN 1.5 PRECEDING AND 3 FOLLOWING),
  count(*) OVER (ORDER BY n DESC RANGE BETWEEN 2 PRECEDING AND 1 PRECEDING)
FROM reading ORDER BY n;
--> 1 | [1] | NULL | 3 | 2
--> 2 | [1, 2, 3] | NULL | 2 | 2
--> 3 | [1, 2, 3] | NULL | 1 | 2
--> 4 | [4] | 27 | 3 | 2
--> 5 | [5] | 36 | 4 | 2
--> 6 | [2, 3, 6] | 1 | 2 | 2
--> 7 | [6, 7, 8] | 6 | 1 | 1
--> 8 | [6, 7, 8] | 6 | 3 | 0

-- An argument is not evaluated for the rows that the filter rejects.
SELECT n, sum(6 DIV (n - 2)) FILTER (WHERE n > 2) OVER (ORDER BY n), count(*) FILTER (WHERE level > 3) OVER () FROM reading WHERE n < 5 ORDER BY n;
--> 1 | NULL | 2
--> 2 | NULL | 2
--> 3 | 6 | 2
--> 4 | 9 | 2

SELECT rank() OVER (ORDER BY n) FROM reading WHERE n > 100;
--> no rows

SELECT ntile(0) OVER (ORDER BY n) FROM reading;
--> error: 42K09 DATATYPE_MISMATCH.VALUE_OUT_OF_RANGE

SELECT lag(level, n) OVER (ORDER BY n) FROM reading;
--> error: 42K09 DATATYPE_MISMATCH.NON_FOLDABLE_INPUT

-- Enough rows to be dealt into buckets.
CREATE TABLE many AS
SELECT id, nullif(id * 7919 % 501, 0) AS k, concat('a longer name, number ', id % 3) AS name, id * 31 % 1009 AS v FROM range(40000);
--> ok

SELECT sum(a * id), sum(b * id), sum(c * id), sum(d * id), sum(e * id)
FROM (
  SELECT id, row_number() OVER w AS a, lag(v) OVER w AS b, sum(v) OVER w AS c,
    max(v) OVER (PARTITION BY name ORDER BY id ROWS BETWEEN 7 PRECEDING AND 3 FOLLOWING) AS d,
    count(*) OVER (ORDER BY v RANGE BETWEEN 200 PRECEDING AND CURRENT ROW) AS e
  FROM many WINDOW w AS (PARTITION BY k, name ORDER BY v DESC, id));
--> 32370346653 | 403217563304 | 21683121622850 | 769997244244 | 5743312975124

-- Rows that tie keep the order of the input, on any number of workers.
SELECT count(*) FROM (SELECT id, lag(id) OVER (PARTITION BY k ORDER BY name) AS prior, name, lag(name) OVER (PARTITION BY k ORDER BY name) AS was FROM many)
WHERE name = was AND prior > id;
--> 0

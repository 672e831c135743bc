CREATE TABLE runs (id INT, laps ARRAY<INT>, best MAP<STRING, INT>);
INSERT INTO runs VALUES (1, array(4, 9, 2, 7, 5), map('am', 2, 'pm', 6)), (2, array(), map()), (3, NULL, NULL), (4, array(NULL, 3), map('pm', NULL));
--> ok

SELECT id, transform(laps, (x, i) -> x * id + i), filter(laps, x -> x > id + 2), exists(laps, x -> x > 8), forall(laps, x -> x > 2),
  transform(laps, id), zip_with(laps, array(10), (a, b) -> coalesce(b, a)) FROM runs ORDER BY id;
--> 1 | [4, 10, 4, 10, 9] | [4, 9, 7, 5] | true | false | [1, 1, 1, 1, 1] | [10, 9, 2, 7, 5]
--> 2 | [] | [] | false | true | [] | [10]
--> 3 | NULL | NULL | NULL | NULL | NULL | NULL
--> 4 | [null, 13] | [] | NULL | NULL | [4, 4] | [10, 3]

SELECT id, transform(laps, x -> size(filter(laps, y -> y < x))) FROM runs ORDER BY id;
--> 1 | [1, 4, 0, 3, 2]
--> 2 | []
--> 3 | NULL
--> 4 | [0, 0]

SELECT id, aggregate(laps, id, (total, x) -> total + x), reduce(laps, '', (text, x) -> text || nvl(x, 0), text -> text || '!'),
  aggregate(laps, array(id), (seen, x) -> array_prepend(seen, x)) FROM runs ORDER BY id;
--> 1 | 28 | 49275! | [5, 7, 2, 9, 4, 1]
--> 2 | 2 | ! | [2]
--> 3 | NULL | NULL | NULL
--> 4 | NULL | 03! | [3, null, 4]

SELECT aggregate(laps, 0, (total, x) -> total + x / 2) FROM runs;
--> error: 42K09 DATATYPE_MISMATCH.UNEXPECTED_INPUT_TYPE Argument 3 of `aggregate` must be a function that gives INT, as the start is, but is DOUBLE.

-- Ties keep their order.
SELECT id, array_sort(laps, (a, b) -> nvl(a, 0) % 2 - nvl(b, 0) % 2) FROM runs ORDER BY id;
--> 1 | [4, 2, 9, 7, 5]
--> 2 | []
--> 3 | NULL
--> 4 | [null, 3]

SELECT count(*) FROM (SELECT transform(sequence(0, id), x -> CAST(x * 37 % 101 AS INT)) AS a FROM range(70))
WHERE array_sort(a, (x, y) -> y - x) = sort_array(a, false);
--> 70

-- An element after the one that settles the answer raises no error.
SELECT exists(array(1, 0), x -> 1 / x > 0), forall(array(NULL, 1, 0), x -> 1 / x < 0);
--> true | false

SELECT exists(array(0, 1), x -> 1 / x > 0);
--> error: 22012

SELECT id, map_filter(best, (k, v) -> v > 3), transform_keys(best, (k, v) -> k || id), transform_values(best, (k, v) -> v + id),
  map_zip_with(best, map('pm', 1, 'night', 2), (k, a, b) -> array(a, b)) FROM runs ORDER BY id;
--> 1 | {pm -> 6} | {am1 -> 2, pm1 -> 6} | {am -> 3, pm -> 7} | {am -> [2, null], pm -> [6, 1], night -> [null, 2]}
--> 2 | {} | {} | {} | {pm -> [null, 1], night -> [null, 2]}
--> 3 | NULL | NULL | NULL | NULL
--> 4 | {} | {pm4 -> null} | {pm -> null} | {pm -> [null, 1], night -> [null, 2]}

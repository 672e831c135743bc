CREATE TABLE baskets (id INT, sizes ARRAY<INT>, tags ARRAY<STRING>, n INT);
INSERT INTO baskets VALUES
  (1, array(3, 1, 3, NULL), array('a label longer than a view', 'b'), 1),
  (2, array(), array(NULL), -1),
  (3, NULL, NULL, 2),
  (4, array(5, 2), array('b', 'a', 'b'), NULL);
--> ok

SELECT id, get(sizes, 1), try_element_at(tags, n), size(sizes), array_contains(sizes, 2), array_position(tags, 'b'),
  array_min(sizes), array_max(tags) FROM baskets ORDER BY id;
--> columns: id int | get(sizes, 1) int | try_element_at(tags, n) string | size(sizes) int | array_contains(sizes, 2) boolean | array_position(tags, b) bigint | array_min(sizes) int | array_max(tags) string
--> 1 | 1 | a label longer than a view | 4 | NULL | 2 | 1 | b
--> 2 | NULL | NULL | 0 | false | 0 | NULL | NULL
--> 3 | NULL | NULL | NULL | NULL | NULL | NULL | NULL
--> 4 | 2 | NULL | 2 | true | 1 | 2 | b

SELECT sizes[0] FROM baskets;
--> error: 22003 INVALID_ARRAY_INDEX The index 0 is outside an array of 0 elements. Use `get` to get NULL instead.

SELECT id, array_append(sizes, n), array_prepend(tags, 'z'), array_insert(sizes, n * 4, 0), array_remove(sizes, 3),
  array_compact(tags), array_repeat(sizes, n), slice(tags, n, 2) FROM baskets ORDER BY id;
--> 1 | [3, 1, 3, null, 1] | [z, a label longer than a view, b] | [3, 1, 3, 0, null] | [1, null] | [a label longer than a view, b] | [[3, 1, 3, null]] | [a label longer than a view, b]
--> 2 | [-1] | [z, null] | [0, null, null, null] | [] | [] | [] | [null]
--> 3 | NULL | NULL | NULL | NULL | NULL | [null, null] | NULL
--> 4 | [5, 2, null] | [z, b, a, b] | NULL | [5, 2] | [b, a, b] | NULL | NULL

SELECT id, array_distinct(tags), array_union(sizes, array(n, 5)), array_intersect(sizes, array(NULL, 3, 2)),
  array_except(tags, array('b')), arrays_overlap(sizes, array(2)) FROM baskets ORDER BY id;
--> 1 | [a label longer than a view, b] | [3, 1, null, 5] | [3, null] | [a label longer than a view] | NULL
--> 2 | [null] | [-1, 5] | [] | [null] | false
--> 3 | NULL | NULL | NULL | NULL | NULL
--> 4 | [b, a] | [5, 2, null] | [2] | [a] | true

SELECT id, sort_array(sizes), sort_array(sizes, false), array_sort(sizes), array_sort(tags), array_join(tags, '+', '?'),
  flatten(array(sizes, array(n))), arrays_zip(sizes, tags) FROM baskets ORDER BY id;
--> 1 | [null, 1, 3, 3] | [3, 3, 1, null] | [1, 3, 3, null] | [a label longer than a view, b] | a label longer than a view+b | [3, 1, 3, null, 1] | [{3, a label longer than a view}, {1, b}, {3, null}, {null, null}]
--> 2 | [] | [] | [] | [null] | "?" | [-1] | [{null, null}]
--> 3 | NULL | NULL | NULL | NULL | NULL | NULL | NULL
--> 4 | [2, 5] | [5, 2] | [2, 5] | [a, b, b] | b+a+b | [5, 2, null] | [{5, b}, {2, a}, {null, b}]

SELECT id, reverse(sizes), reverse(get(tags, 0)) FROM baskets ORDER BY id;
--> 1 | [null, 3, 1, 3] | weiv a naht regnol lebal a
--> 2 | [] | NULL
--> 3 | NULL | NULL
--> 4 | [2, 5] | b

-- Long arrays go through a hash table.
SELECT size(array_distinct(a || a)), size(array_intersect(a, b)), size(array_except(a, b)), size(array_union(a, b)),
  size(array_distinct(transform(a, x -> CAST(x % 1000 AS STRING))))
FROM (SELECT sequence(1, 50000) AS a, sequence(40001, 70000) AS b);
--> 50000 | 10000 | 40000 | 70000 | 1000

SELECT array_distinct(array(0D, double('-0.0'), double('NaN'), double('NaN'))), map(double('-0.0'), 1);
--> [0.0, -0.0, NaN] | {0.0 -> 1}

SELECT array_append(array(1), 'x');
--> error: 42K09 DATATYPE_MISMATCH.ARRAY_FUNCTION_DIFF_TYPES `array_append` needs elements of one type, but got INT and STRING.

SELECT sequence(TIMESTAMP'2024-05-01 00:00:00', TIMESTAMP'2024-04-30 06:00:00', INTERVAL -9 HOURS), sequence(1Y, 3L);
--> [2024-05-01 00:00:00, 2024-04-30 15:00:00, 2024-04-30 06:00:00] | [1, 2, 3]

SELECT sequence(0, 2147483647);
--> error: 54000 COLLECTION_SIZE_LIMIT_EXCEEDED.PARAMETER 2147483648 elements are more than the limit of 2147483632.

SELECT id, pos, col FROM baskets LATERAL VIEW OUTER posexplode(sizes) p ORDER BY id, pos;
--> 1 | 0 | 3
--> 1 | 1 | 1
--> 1 | 2 | 3
--> 1 | 3 | NULL
--> 2 | NULL | NULL
--> 3 | NULL | NULL
--> 4 | 0 | 5
--> 4 | 1 | 2

SELECT id, stack(2, sizes, n, array(nullif(id, 0))) FROM baskets WHERE id > 2;
--> 3 | NULL | 2
--> 3 | [3] | NULL
--> 4 | [5, 2] | NULL
--> 4 | [4] | NULL

-- A huge value gets a buffer of its own, after smaller ones of the same batch.
SELECT element_at(sequence(1L, n), -1), element_at(array_repeat(int(n), 2 * int(n)), -1), right(lpad('x', 8 * int(n), 'ab'), 3)
FROM VALUES (2L), (8400000L), (3L) AS t(n);
--> 2 | 2 | bax
--> 8400000 | 8400000 | bax
--> 3 | 3 | bax

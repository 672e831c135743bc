-- ORDER BY, with and without LIMIT.
SELECT x FROM VALUES (double('NaN')), (NULL), (1.5), (double('-Infinity')), (-2) AS t(x) ORDER BY x DESC NULLS FIRST;
--> NULL
--> NaN
--> 1.5
--> -2.0
--> -Infinity

SELECT x FROM VALUES ('b'), ('C'), ('a'), (NULL) AS t(x) ORDER BY x COLLATE UTF8_LCASE NULLS LAST;
--> a
--> b
--> C
--> NULL

SELECT x FROM VALUES (array(1, 2)), (array(1)), (array(NULL, 5)), (array()), (array(1, NULL)) AS t(x) ORDER BY x;
--> []
--> [null, 5]
--> [1]
--> [1, null]
--> [1, 2]

CREATE TABLE many AS
SELECT id, nullif(id * 7919 % 5003, 0) AS k, concat('a longer name, number ', id % 11) AS name, id * 31 % 1009 / 7 AS v FROM range(40000);
--> ok

SELECT id, name, k FROM many ORDER BY name DESC, k NULLS LAST, id LIMIT 3 OFFSET 2;
--> 6554 | a longer name, number 9 | 4
--> 20700 | a longer name, number 9 | 5
--> 34846 | a longer name, number 9 | 6

SELECT id, k FROM many ORDER BY k, id DESC LIMIT 3 OFFSET 6;
--> 5003 | NULL
--> 0 | NULL
--> 39161 | 1

-- Every batch displaces the rows that were kept so far.
SELECT id FROM many ORDER BY id DESC LIMIT 2;
--> 39999
--> 39998

-- Rows that tie keep the order of the input.
SELECT id FROM many ORDER BY v DESC LIMIT 3 OFFSET 30;
--> 30628
--> 31637
--> 32646

SELECT id FROM many ORDER BY name, v DESC, id LIMIT 10 OFFSET 39998;
--> 19171
--> 30270

SELECT id FROM many ORDER BY k LIMIT 0;
--> no rows

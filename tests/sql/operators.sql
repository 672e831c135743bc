-- Result types.
SELECT typeof(1Y + 1S), typeof(1 + 1F), typeof(1 + '1'), typeof(1.5 + '1'), typeof(NULL + NULL), typeof(1 / 1), typeof(1.5 div 1);
--> smallint | double | bigint | double | double | double | bigint

SELECT typeof(p * (1 - d)), typeof(p * (1 - d) * (1 + d)), typeof(p / d), typeof(p % 7), typeof(p + n) FROM VALUES (10.00::DECIMAL(15,2), 0.05::DECIMAL(15,2), 1L) t(p, d, n);
--> decimal(32,4) | decimal(38,6) | decimal(33,18) | decimal(3,2) | decimal(23,2)

-- Decimals are exact at every width, and give up fraction digits past 38.
SELECT x * x, x + 0.001, x / 7, x % 0.7, -x FROM VALUES (1.25::DECIMAL(22,2)), (NULL), (-999999999999999.99), (12345678901234567.89) t(x);
--> 1.5625 | 1.251 | 0.178571 | 0.55 | -1.25
--> NULL | NULL | NULL | NULL | NULL
--> 999999999999999980000000000000.0001 | -999999999999999.989 | -142857142857142.855714 | -0.39 | 999999999999999.99
--> 152415787532388367501905199875019.0521 | 12345678901234567.891 | 1763668414462081.127143 | 0.19 | -12345678901234567.89

SELECT 99999999999999999999999999999999999999 + 1;
--> error: 22003 NUMERIC_VALUE_OUT_OF_RANGE.WITH_SUGGESTION

-- Only rows that are not NULL can fail.
SELECT a + b, a % b, a / b FROM VALUES (2147483647, NULL), (NULL, 0), (-7, 2) t(a, b);
--> NULL | NULL | NULL
--> NULL | NULL | NULL
--> -5 | -1 | -3.5

SELECT a * 2 FROM VALUES (1L), (4611686018427387904L) t(a);
--> error: 22003 ARITHMETIC_OVERFLOW

SELECT 100Y + 100Y;
--> error: 22003 BINARY_ARITHMETIC_OVERFLOW

SELECT -9223372036854775808L div -1;
--> error: 22003 ARITHMETIC_OVERFLOW

SELECT 1.5 % 0;
--> error: 22012 REMAINDER_BY_ZERO

SELECT try_add(s, 1), try_divide(6, s) FROM VALUES ('3'), ('0'), ('x') t(s);
--> 4 | 2.0
--> 1 | NULL
--> NULL | NULL

SELECT pmod(-7, 3), pmod(7, -3), pmod(-7, -3), pmod(-7.5D, 2), -7.5D % 2;
--> 2 | 1 | -1 | 0.5 | -1.5

-- Comparisons.
SELECT n = 2.0, n < 2.5, n > 3000000000, n = '2', n <=> NULL FROM VALUES (2), (3), (NULL) t(n);
--> true | true | false | true | false
--> false | false | false | false | false
--> NULL | NULL | NULL | NULL | true

SELECT double('nan') = double('nan'), double('nan') > double('inf'), -0.0D = 0.0D, 0.1F = 0.1D;
--> true | true | true | false

SELECT s = 'a string of some length', s < 'a strong' FROM VALUES ('a string of some length'), ('a string of some lengtH'), ('b') t(s);
--> true | true
--> false | true
--> false | false

SELECT array(1, NULL) = array(1L, NULL), array(1) < array(1, 0), named_struct('a', 1) = named_struct('b', 1), 'a' COLLATE UTF8_LCASE = 'A';
--> true | true | true | true

SELECT 1 = true;
--> error: 42K09 DATATYPE_MISMATCH.BINARY_OP_DIFF_TYPES

SELECT '1' + '1';
--> error: 42K09 DATATYPE_MISMATCH.BINARY_OP_WRONG_TYPE

SELECT map(1, 1) = map(1, 1);
--> error: 42K09 DATATYPE_MISMATCH.INVALID_ORDERING_TYPE

-- An argument does not fail where an earlier one has made the result NULL. A divisor comes first.
CREATE TABLE ratios AS SELECT id, nullif(id % 3, 0) AS n, id % 3 AS z, 'k' || nullif(id % 3, 0) AS s FROM range(3);
SELECT n * (6 DIV z), (8 DIV z) / n, pmod(7 DIV z, n), n < 2 / z, s || 4 DIV z, n + (z + (n + 2 DIV z)), (6 DIV (z - z)) * NULL
FROM ratios ORDER BY id;
--> NULL | NULL | NULL | NULL | NULL | NULL | NULL
--> 6 | 8.0 | 0 | true | k14 | 5 | NULL
--> 6 | 2.0 | 1 | false | k22 | 7 | NULL

SELECT id, n * (6 DIV z) FROM ratios WHERE n * (8 DIV z) = 8 ORDER BY id;
--> 1 | 6
--> 2 | 6

SELECT id, (SELECT sum(r.n * (6 DIV (r.z + o.id - o.id))) FROM ratios AS r WHERE r.id <= o.id) FROM ratios AS o ORDER BY id;
--> 0 | NULL
--> 1 | 6
--> 2 | 12

SELECT (6 DIV z) * n FROM ratios;
--> error: 22012

SELECT n / (6 DIV z) FROM ratios;
--> error: 22012

SELECT n * (6 DIV (z - 1)) FROM ratios;
--> error: 22012

BEGIN
  DECLARE unknown, zero, product, quotient INT;
  DECLARE joined STRING;
  SET zero = 0;
  SET product = unknown * (1 + 1 % zero);
  SET quotient = (1 % zero) DIV unknown;
  SET joined = 'a' || unknown || 1 % zero;
  SELECT product, quotient, joined, NULL * (1 % 0);
END;
--> NULL | NULL | NULL | NULL

BEGIN
  DECLARE unknown INT;
  DECLARE zero INT DEFAULT 0;
  SET unknown = (1 % zero) * unknown;
END;
--> error: 22012

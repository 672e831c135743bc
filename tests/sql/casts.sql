-- Text to other types.
SELECT int(' -12 '), boolean('Y'), double('1.5d'), float('-inf'), CAST('1.2345e2' AS DECIMAL(5,1)), date('2024-3'), timestamp('2024-03-01T01:02:03+02:00');
--> -12 | true | 1.5 | -Infinity | 123.5 | 2024-03-01 | 2024-02-29 23:02:03

SELECT s, try_cast(s AS TINYINT), try_cast(s AS DOUBLE), try_cast(s AS DECIMAL(3,1)) FROM VALUES ('127'), ('128'), ('1.25'), (''), ('1_0'), (NULL) t(s);
--> 127 | 127 | 127.0 | NULL
--> 128 | NULL | 128.0 | NULL
--> 1.25 | NULL | 1.25 | 1.3
--> "" | NULL | NULL | NULL
--> 1_0 | NULL | NULL | NULL
--> NULL | NULL | NULL | NULL

SELECT int('1.0');
--> error: 22018 CAST_INVALID_INPUT

SELECT CAST('100' AS DECIMAL(3,1));
--> error: 22003 NUMERIC_VALUE_OUT_OF_RANGE.WITH_SUGGESTION

-- Numbers.
SELECT int(-2.9), bigint(2.9D), CAST(2.675D AS DECIMAL(4,2)), CAST(-0.5 AS DECIMAL(1,0)), CAST(double('nan') AS DECIMAL), double(0.1F), boolean(0.01), int(true);
--> -2 | 2 | 2.68 | -1 | NULL | 0.10000000149011612 | true | 1

SELECT tinyint(n) FROM VALUES (1), (NULL), (300) t(n);
--> error: 22003 CAST_OVERFLOW

SELECT int(double('nan'));
--> error: 22003 CAST_OVERFLOW

SELECT CAST(99.95 AS DECIMAL(3,1));
--> error: 22003 NUMERIC_VALUE_OUT_OF_RANGE.WITH_SUGGESTION

SELECT string(1e7), string(0.0001D), string(-0.0D), string(0.00000001), string(1e10F);
--> 1.0E7 | 1.0E-4 | -0.0 | 0.00000001 | 1.0E10

-- Times and intervals as numbers.
SELECT bigint(TIMESTAMP'1969-12-31 23:59:59.5'), double(TIMESTAMP'1970-01-01 00:01:00.25'), timestamp(1.5), date(TIMESTAMP_NTZ'2024-03-01 23:00');
--> -1 | 60.25 | 1970-01-01 00:00:01.5 | 2024-03-01

SELECT int(INTERVAL '1 2' DAY TO HOUR), CAST(INTERVAL '1.25' SECOND AS DECIMAL(3,1)), CAST(14 AS INTERVAL YEAR TO MONTH), CAST(INTERVAL '90' MINUTE AS INTERVAL HOUR);
--> 26 | 1.3 | INTERVAL '1-2' YEAR TO MONTH | INTERVAL '01' HOUR

-- Nested values are cast member by member.
SELECT CAST(a AS ARRAY<INT>), string(a) FROM VALUES (array('1', NULL)), (NULL), (array('3')) t(a);
--> [1, null] | [1, null]
--> NULL | NULL
--> [3] | [3]

SELECT try_cast(array('x', '2') AS ARRAY<INT>), CAST(map(1, '2.5') AS MAP<STRING, DOUBLE>), CAST(named_struct('a', '1', 'b', array(2)) AS STRUCT<x: INT, y: STRING>);
--> [null, 2] | {1 -> 2.5} | {1, [2]}

SELECT CAST(array('x') AS ARRAY<INT>);
--> error: 22018 CAST_INVALID_INPUT

-- Pairs that have no cast.
SELECT int(DATE'2024-01-01');
--> error: 42K09 DATATYPE_MISMATCH.CAST_WITH_FUNC_SUGGESTION

SELECT binary(1);
--> error: 42K09 DATATYPE_MISMATCH.CAST_WITH_CONF_SUGGESTION

SELECT int(array(1));
--> error: 42K09 DATATYPE_MISMATCH.CAST_WITHOUT_SUGGESTION

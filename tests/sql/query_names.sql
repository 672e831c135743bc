-- How names are resolved, and how result columns are named.

CREATE TEMP VIEW staff AS SELECT * FROM VALUES
  (1, 'Analyst', 'lab', 120, NULL), (2, 'Buyer', 'lab', 90, 1), (3, 'Clerk', 'shop', 90, 1), (4, 'Driver', 'shop', 60, 3), (5, 'Editor', NULL, NULL, 3)
  AS t(id, name, team, pay, boss);
CREATE TEMP VIEW teams AS SELECT * FROM VALUES ('lab', 2), ('shop', 1), ('yard', 0) AS t(team, floor);
--> ok

SELECT s.ID, staff_name, pay + 1, -pay, CAST(pay AS STRING), upper(s.staff_name), 1.50, 'x' FROM staff AS s(id, staff_name, team, pay, boss) WHERE id = 1;
--> columns: ID int | staff_name string | (pay + 1) int | (- pay) int | pay string | upper(staff_name) string | 1.50 decimal(3,2) | x string
--> 1 | Analyst | 121 | -120 | 120 | ANALYST | 1.50 | x

SELECT count(*), sum(DISTINCT pay), max(pay) FILTER (WHERE id > 1), CASE WHEN min(id) = 1 THEN 'y' END FROM staff;
--> columns: count(1) bigint | sum(DISTINCT pay) bigint | max(pay) FILTER (WHERE (id > 1)) int | CASE WHEN (min(id) = 1) THEN y END string
--> 5 | 270 | 90 | y

SELECT nmae FROM staff;
--> error: 42703 UNRESOLVED_COLUMN.WITH_SUGGESTION No column, variable or parameter is named `nmae`. The nearest columns are `name`, `team`, `pay`, `id`, `boss`.

SELECT team FROM staff, teams;
--> error: 42704 AMBIGUOUS_REFERENCE `team` could mean any of `staff`.`team`, `teams`.`team`.

SELECT staff.id FROM staff s;
--> error: 42703 UNRESOLVED_COLUMN.WITH_SUGGESTION No column, variable or parameter is named `staff`.`id`. The nearest columns are `id`, `pay`, `name`, `team`, `boss`.

-- An alias can be read further right, but a column wins over it.
SELECT pay * 2 AS twice, twice + 1 AS more, id + 10 AS id, id FROM staff WHERE id = 2;
--> 180 | 181 | 12 | 2

SELECT 1 AS x, 2 AS x, x + 1;
--> error: 42702 AMBIGUOUS_LATERAL_COLUMN_ALIAS The alias `x` is defined 2 times in the select list.

SELECT r = again FROM (SELECT rand() AS r, r AS again);
--> true

SELECT sum(pay) AS total, total / count(pay) AS mean FROM staff;
--> 360 | 90.0

-- Stars.
SELECT * EXCEPT (pay, staff.boss) FROM staff WHERE id = 1;
--> columns: id int | name string | team string
--> 1 | Analyst | lab

SELECT p.* FROM (SELECT named_struct('x', 1, 'y', 'a') AS p);
--> columns: x int | y string
--> 1 | a

SELECT * EXCEPT (p.x) FROM (SELECT 0 AS k, named_struct('x', 1, 'y', 'a') AS p);
--> columns: k int | p struct<y:string>
--> 0 | {a}

SELECT * EXCEPT (id, id) FROM staff;
--> error: 42702 EXCEPT_OVERLAPPING_COLUMNS The names after EXCEPT overlap in `id`.

SELECT nobody.* FROM staff;
--> error: 42704 CANNOT_RESOLVE_STAR_EXPAND `nobody`.* names no table or struct. The columns are `id`, `name`, `team`, `pay`, `boss`.

SELECT struct(*), array(*) FROM VALUES (1, 2);
--> {1, 2} | [1, 2]

-- Members.
SELECT p.x, p['y'], l.x, l[1].x, m.k FROM (SELECT named_struct('x', 1, 'y', 'a') AS p, array(named_struct('x', 5), NULL) AS l, map('k', 7) AS m);
--> 1 | a | [5, null] | NULL | 7

SELECT p.x FROM VALUES (named_struct('x', 1)), (NULL) AS t(p);
--> 1
--> NULL

SELECT p.z FROM (SELECT named_struct('x', 1) AS p);
--> error: 42704 FIELD_NOT_FOUND The struct has no field `z`. Its fields are `x`.

SELECT id.z FROM staff;
--> error: 42000 INVALID_EXTRACT_BASE_FIELD_TYPE Nothing can be extracted from id.z, which is INT and no STRUCT, ARRAY or MAP.

SELECT transform(array(1, 2), id -> id + pay) FROM staff WHERE id = 1;
--> [121, 122]

-- A column wins over a variable, and a variable may stand where a constant must.
DECLARE pay = 7;
DECLARE n = 2;
DECLARE source = 'staff';
DECLARE digits = 1;
--> ok

SELECT pay, session.pay FROM IDENTIFIER(source) ORDER BY IDENTIFIER('i' || 'd') LIMIT n;
--> 120 | 7
--> 90 | 7

SELECT round(1.26, digits);
--> 1.3

SELECT IDENTIFIER(name) FROM staff;
--> error: 42601 NOT_A_CONSTANT_STRING.NOT_CONSTANT The argument name of IDENTIFIER must be a constant string.

SELECT :missing;
--> error: 42P02 UNBOUND_SQL_PARAMETER The parameter missing has no value.

-- Literals.
SELECT 2147483647 a, 2147483648 b, 9223372036854775808 c, 1Y d, 1S e, 1.5F f, 1e2 g, 0.010 h, INTERVAL 14 MONTHS i;
--> columns: a int | b bigint | c decimal(19,0) | d tinyint | e smallint | f float | g double | h decimal(3,3) | i interval month
--> 2147483647 | 2147483648 | 9223372036854775808 | 1 | 1 | 1.5 | 100.0 | 0.010 | INTERVAL '14' MONTH

SELECT 128Y;
--> error: 22003 INVALID_NUMERIC_LITERAL_RANGE The literal 128 does not fit in TINYINT.

-- Trailing spaces do not count in a comparison with CHAR.
CREATE TABLE codes (short CHAR(2), long CHAR(4));
INSERT INTO codes VALUES ('a', 'a');
--> ok

SELECT short = 'a', short = long, long IN ('b', 'a'), short = 'a     ', length(long) FROM codes;
--> true | true | true | true | 4

-- In dynamic SQL, a marker can spell any name.
EXECUTE IMMEDIATE 'WITH IDENTIFIER(:t) AS (SELECT 1 AS IDENTIFIER(:c "2")) SELECT *, :c AS marker FROM w' USING 'w' AS t, 'c' AS c;
--> columns: c2 int | marker string
--> 1 | c

-- A path names its column after its last field.
SELECT j:Owner.name, j:['Owner'].ids[1]::INT, parse_json(j):Owner.name, parse_json(j):owner
FROM VALUES ('{"Owner": {"name": "Analyst", "ids": [4, 5]}}') AS t(j);
--> columns: name string | ids int | name variant | owner variant
--> Analyst | 5 | Analyst | NULL

-- A generated name shows the defaults of the arguments that were left out, and a star as its columns.
SELECT round(m), floor(m), sqrt(4), substr(s, 2), trim(LEADING 'a' FROM s), negative(m), hash(*) = 0, size(transform(array(struct(m)), x -> struct(x.*))) FROM VALUES (2.5, 'ab') t(m, s);
--> columns: round(m, 0) decimal(2,0) | FLOOR(m) decimal(2,0) | SQRT(4) double | substr(s, 2, 2147483647) string | TRIM(LEADING a FROM s) string | negative(m) decimal(2,1) | (hash(m, s) = 0) boolean | size(transform(array(struct(m)), lambdafunction(struct(x.*), namedlambdavariable()))) int
--> 3 | 2 | 2.0 | b | b | -2.5 | false | 1

-- Long lists take other paths than short ones: VALUES become columns, and names and expressions are indexed.
CREATE TEMPORARY FUNCTION listed(n INT, item STRING, separator STRING DEFAULT ', ')
  RETURN array_join(transform(sequence(1, n), i -> replace(item, '#', string(i))), separator);

EXECUTE IMMEDIATE 'SELECT typeof(min(a)), sum(a), count(b), max(b), min(c), max(d) FROM VALUES '
  || listed(150, $$(#, 'row #', DATE '2024-01-01', -#)$$) || $$, (0.25, NULL, TIMESTAMP '2023-12-31 10:00:00', 3000000000 + 1) AS t(a, b, c, d)$$;
--> decimal(12,2) | 11325.25 | 150 | row 99 | 2023-12-31 10:00:00 | 3000000001

EXECUTE IMMEDIATE 'VALUES ' || listed(150, '(#)') || $$, ('x')$$;
--> error: 42000 INVALID_INLINE_TABLE.INCOMPATIBLE_TYPES_IN_INLINE_TABLE The values of `col1` have no common type.

CREATE TABLE stock (id SMALLINT NOT NULL, code CHAR(4), price DECIMAL(5,1), day DATE, note STRING DEFAULT 'none');
EXECUTE IMMEDIATE 'INSERT INTO stock (id, code, price, day) VALUES ' || listed(150, $$(#, '#', #.25, '2024-03-01')$$) || $$, (0, NULL, 1, '1970-01-01')$$;
SELECT count(*), max(code) || '|', sum(price), min(day), max(day), max(note) FROM stock;
--> 151 | "99  |" | 11371.0 | 1970-01-01 | 2024-03-01 | none

-- Numbers that become text have the common type of all rows.
EXECUTE IMMEDIATE 'INSERT INTO stock (id, note) VALUES ' || listed(150, '(-1, #)') || ', (-1, 0.5)';
SELECT min(note), max(note) FROM stock WHERE id = -1;
--> 0.5 | 99.0

EXECUTE IMMEDIATE 'INSERT INTO stock (id) VALUES ' || listed(150, '(#)') || ', (70000)';
--> error: 22003 CAST_OVERFLOW_IN_TABLE_INSERT A value of type INT does not fit the type SMALLINT of `id`. Use `try_cast` to store NULL instead.

EXECUTE IMMEDIATE 'INSERT INTO stock (id) VALUES ' || listed(150, '(#)') || ', (NULL)';
--> error: 23502 DELTA_NOT_NULL_CONSTRAINT_VIOLATED NOT NULL constraint violated for column: id.

EXECUTE IMMEDIATE 'SELECT sum(id + 20) = sum(id + 20), sum(size(filter(array(id), y -> y > 20))), ' || listed(20, 'sum(id + #)', ' + ')
  || ' + sum(size(filter(array(id), x -> x > 20))) FROM stock WHERE id > 0';
--> true | 130 | 258130

EXECUTE IMMEDIATE 'SELECT 20 + id, id + 3 FROM stock WHERE id = 7 GROUP BY ' || listed(20, 'id + #');
--> 27 | 10

-- A statement sees only the declarations before it, whatever follows in its block.
DECLARE b INT DEFAULT 100;
BEGIN
  DECLARE a INT DEFAULT b + 1;
  DECLARE B INT DEFAULT a + b;
  DECLARE c CONDITION;
  DECLARE c INT DEFAULT b + 1;
  DECLARE c CURSOR FOR SELECT a + b + c;
  OPEN c;
  FETCH c INTO a;
  SELECT a, b, c, session.b;
END;
--> 504 | 201 | 202 | 100

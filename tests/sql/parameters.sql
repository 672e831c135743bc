-- Widgets, markers and ${} references.
CREATE WIDGET TEXT who DEFAULT "L'Isle; --";
SELECT :who, typeof(:WHO), length(:who);
--> L'Isle; -- | string | 10

-- A value defined by one statement serves the next one of the same cell.
CREATE WIDGET TEXT tbl DEFAULT 'people';
SET shop.rate = 1 + 2;
SET hivevar:suffix = _2026;
CREATE TABLE ${tbl}${suffix} COMMENT :who AS SELECT ${shop.rate} * 2 AS n, '${hivevar:suffix}' AS s;
SELECT * FROM IDENTIFIER(:tbl || '_2026');
--> 5 | _2026

SELECT comment FROM information_schema.tables WHERE table_name = 'people_2026';
--> L'Isle; --

SELECT 1 AS IDENTIFIER(:tbl);
--> columns: people int

SET word = 'one';
SET word = 'two';
SELECT ${word}, word;
--> two | two

-- The older spellings are text unless they name a parameter. Comments are left alone: ${nothing}
SELECT '$tbl', '{{ tbl }}', '$other', '{{other}}', $$tbl$$, regexp_replace('ab', '(a)', '$1$1');
--> people | people | $other | {{other}} | tbl | aab

SELECT '${nothing}';
--> error: 42P02 UNBOUND_SQL_PARAMETER nothing

SELECT :nothing;
--> error: 42P02 UNBOUND_SQL_PARAMETER nothing

-- A SET in a block does not cut the block in two.
BEGIN
  DECLARE n INT;
  SET n = ${shop.rate};
  SELECT n, :tbl;
END;
--> 3 | people

-- A procedure reads a marker when it runs, and a view when it is made.
CREATE PROCEDURE greet() BEGIN SELECT :who; END;
CREATE TEMPORARY VIEW greeted AS SELECT :who AS who;
CALL greet();
CREATE WIDGET TEXT who DEFAULT 'Oslo';
CALL greet();
--> Oslo

SELECT * FROM greeted;
--> L'Isle; --

-- Dynamic SQL has only its own markers. A cursor has both kinds.
EXECUTE IMMEDIATE 'SELECT :who' USING 'mine' AS who;
--> mine

EXECUTE IMMEDIATE 'SELECT :who';
--> error: 42P02

BEGIN
  DECLARE got STRING;
  DECLARE c CURSOR FOR SELECT :who || ?;
  OPEN c USING '!';
  FETCH c INTO got;
  SELECT got;
END;
--> Oslo!

-- A given value wins over a default.
SET lakescript.param = 'Who=Lima,, Peru,empty=';
CREATE WIDGET TEXT who DEFAULT 'Oslo';
SELECT :who, '${who}', :empty;
--> Lima, Peru | Lima, Peru | ""

RESET lakescript.param;
REMOVE WIDGET who;
SELECT :who;
--> error: 42P02

REMOVE WIDGET who;
--> error: 42704 WIDGET_NOT_FOUND

CREATE WIDGET DROPDOWN size DEFAULT '2' CHOICES SELECT id FROM range(3);
CREATE WIDGET COMBOBOX shade DEFAULT 'teal' CHOICES VALUES ('red');
SELECT :size + 1, :shade;
--> 3 | teal

CREATE WIDGET DROPDOWN size DEFAULT '7' CHOICES SELECT id FROM range(3);
--> error: 22023 WIDGET_DEFAULT_NOT_IN_CHOICES

%skip
SELECT 1 / 0;
-- COMMAND ----------
%md# A title
-- COMMAND ----------
%SQL SELECT 1;
--> 1

%scala
val x = 1
--> error: 0A000 %scala

%run ./absent
--> error: 42K03 NOTEBOOK_NOT_FOUND

%run /Workspace/Shared/setup
--> error: KD001 --mount

%run
--> error: 42601 INVALID_MAGIC

# Parameters
n = 5
ratio = -0.5
flag = True
name = "caf\xe9 \"\uac00\" \\x41"
long = (
    'it\'s "so"'
)
--> ok

SELECT :n, ${ratio}, :flag, :name, :long;
--> 5 | -0.5 | true | café "가" \x41 | it's "so"

# Parameters
days = [1, 2]
--> error: 42601 INVALID_MAGIC

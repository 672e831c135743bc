-- The strict setting refuses what Databricks refuses. engine/portable tests each form.
DECLARE n INT DEFAULT 1;
SET lakescript.strict = true;
--> ok

SET n = 2;
--> error: 42000 NOT_PORTABLE without VAR

DECLARE n INT;
--> error: 42000 NOT_PORTABLE a second DECLARE

SET VAR n = n + 2;
SELECT n;
--> 3

-- A declaration that has failed has declared nothing.
DECLARE m INT DEFAULT 1 / 0;
--> error: 22012

DECLARE m INT DEFAULT 1;
--> ok

-- No part of a refused block runs.
BEGIN
  SET n = 4;
  IF n > 0 THEN DECLARE k INT; END IF;
END;
--> error: 42000 NOT_PORTABLE DECLARE in a branch

SELECT n;
--> 3

BEGIN
  DECLARE k INT DEFAULT 1;
  CREATE TEMPORARY VIEW on_local AS SELECT k;
END;
--> error: 42K0M LOCAL_VARIABLE_IN_TEMP_OBJECT_DEFINITION

BEGIN
  DECLARE k INT DEFAULT 1;
  CREATE TEMPORARY FUNCTION on_local() RETURNS INT RETURN k;
END;
--> error: 42K0M LOCAL_VARIABLE_IN_TEMP_OBJECT_DEFINITION

BEGIN
  DECLARE k STRING DEFAULT 'on_session';
  CREATE TEMPORARY VIEW IDENTIFIER(k) AS SELECT n;
END;
SELECT * FROM on_session;
--> 3

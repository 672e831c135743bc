-- A cell's outcome is its last result, and a session outlives a failed cell.
DECLARE greeting STRING DEFAULT 'a | b';
--> ok

SELECT 1;
SELECT greeting, '' AS empty, 'NULL' AS word, CAST(NULL AS INT) AS missing;
--> columns: greeting string | empty string | word string | missing int
--> "a | b" | "" | "NULL" | NULL

SELECT 1 / 0;
--> error: 22012 DIVIDE_BY_ZERO

SELECT greeting WHERE false;
--> no rows

-- Tests see every row, however few a notebook would show.
SET lakescript.rows = 1;
VALUES (1), (2);
--> 2
--> 1

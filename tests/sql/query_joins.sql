-- Joins.

CREATE TEMP VIEW staff AS SELECT * FROM VALUES
  (1, 'Analyst', 'lab', 120, NULL), (2, 'Buyer', 'lab', 90, 1), (3, 'Clerk', 'shop', 90, 1), (4, 'Driver', 'shop', 60, 3), (5, 'Editor', NULL, NULL, 3)
  AS t(id, name, team, pay, boss);
CREATE TEMP VIEW teams AS SELECT * FROM VALUES ('lab', 2), ('shop', 1), ('yard', 0) AS t(team, floor);
--> ok

SELECT name, floor FROM staff s JOIN teams t ON s.team = t.team AND floor > 1;
--> Analyst | 2
--> Buyer | 2

SELECT * FROM staff JOIN teams USING (team) WHERE id = 4;
--> columns: team string | id int | name string | pay int | boss int | floor int
--> shop | 4 | Driver | 60 | 3 | 1

SELECT team, staff.team, teams.team, id FROM staff FULL JOIN teams USING (team) WHERE id IS NULL OR id > 3;
--> shop | shop | shop | 4
--> NULL | NULL | NULL | 5
--> yard | NULL | yard | NULL

SELECT team, id FROM staff NATURAL RIGHT JOIN teams WHERE floor < 2;
--> shop | 3
--> shop | 4
--> yard | NULL

SELECT teams.* FROM staff LEFT JOIN teams USING (team) WHERE id > 3;
--> shop | 1
--> NULL | NULL

SELECT * FROM staff JOIN teams USING (floor);
--> error: 42703 UNRESOLVED_USING_COLUMN_FOR_JOIN The USING column `floor` is missing on the left side of the join, which has `id`, `name`, `team`, `pay`, `boss`.

SELECT * FROM teams SEMI JOIN staff USING (team);
--> lab | 2
--> shop | 1

SELECT * FROM teams t ANTI JOIN staff s ON s.team = t.team;
--> yard | 0

SELECT name FROM teams t SEMI JOIN staff s ON s.team = t.team;
--> error: 42703 UNRESOLVED_COLUMN.WITH_SUGGESTION No column, variable or parameter is named `name`. The nearest columns are `team`, `floor`.

SELECT * FROM teams JOIN staff ON 1;
--> error: 42K0E JOIN_CONDITION_IS_NOT_BOOLEAN_TYPE The join condition 1 must be BOOLEAN, but is INT.

SELECT w.name, b.name FROM staff w LEFT JOIN staff b ON w.boss = b.id WHERE w.id < 3;
--> Analyst | NULL
--> Buyer | Analyst

SELECT team, best FROM teams t LEFT JOIN LATERAL (SELECT name AS best FROM staff s WHERE s.team = t.team ORDER BY pay DESC LIMIT 1);
--> lab | Analyst
--> shop | Clerk
--> yard | NULL

SELECT team, twice FROM teams, LATERAL (SELECT floor * 2 AS twice);
--> lab | 4
--> shop | 2
--> yard | 0

SELECT * FROM teams, (SELECT floor);
--> error: 42703 UNRESOLVED_COLUMN.WITHOUT_SUGGESTION No column, variable or parameter is named `floor`.

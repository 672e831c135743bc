-- Release 0.1.0 made the folder "names" from this, and named these columns otherwise than later releases do.
CREATE VIEW plain AS SELECT round(id / 3), sqrt(id), id AS kept, -id, id << 1, lpad('a', 2), ~id, 'a' LIKE 'a%' FROM range(4, 5);
CREATE VIEW renamed (a, b) AS SELECT round(id / 3), log(1) FROM range(4, 5);
CREATE VIEW starred AS SELECT * FROM (SELECT ceil(id / 3), rank() OVER (ORDER BY id) FROM range(4, 5));
CREATE VIEW outer_one AS SELECT `sqrt(id)` + kept AS total FROM plain;

SELECT * FROM plain;
--> 1.0 | 2.0 | 4 | -4 | 8 | " a" | -5 | true

SELECT `round((id / 3))`, `shiftleft(id, 1)`, a, b, total FROM plain, renamed, outer_one;
--> 1.0 | 8 | 1.0 | 0.0 | 6.0

SELECT * FROM starred;
--> 2 | 1

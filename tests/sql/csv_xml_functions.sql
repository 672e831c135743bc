SELECT from_csv(line, 'n INT, item STRING, _corrupt_record STRING')
FROM VALUES (1, '2,"pen, red"'), (2, 'two,pen'), (3, '2'), (4, '2,pen,extra'), (5, ',"a\\"b"') AS t(k, line) ORDER BY k;
--> {2, pen, red, null}
--> {null, pen, two,pen}
--> {2, null, 2}
--> {2, pen, 2,pen,extra}
--> {null, a"b, null}

SELECT to_csv(struct(1, NULL, '', 'a;b', DATE '2025-03-01'), map('sep', ';', 'dateFormat', 'd.M.yyyy'));
--> 1;;"";"a;b";1.3.2025

SELECT schema_of_csv('5000000000,2025-03-01,2025-03-01 09:30:00,x');
--> STRUCT<_c0: BIGINT, _c1: DATE, _c2: TIMESTAMP, _c3: STRING>

SELECT from_xml(doc, '_id INT, line ARRAY<STRUCT<_n: INT, _VALUE: STRING>>')
FROM VALUES (1, '<o id="7"><line n="2">pen &amp; cap</line><line>ink</line></o>'), (2, '<o/>'), (3, '<o><line></o>') AS t(k, doc) ORDER BY k;
--> {7, [{2, pen & cap}, {null, ink}]}
--> {null, null}
--> {null, null}

SELECT schema_of_xml('<o id="7"><line>1</line><line n="2">2.5</line></o>');
--> STRUCT<_id: BIGINT, line: ARRAY<STRUCT<_VALUE: DOUBLE, _n: BIGINT>>>

SELECT to_xml(named_struct('_id', 7, 'line', array('a<b', NULL, 'c')), map('rowTag', 'o'));
--> "<o id=\"7\">\n    <line>a&lt;b</line>\n    <line>c</line>\n</o>"

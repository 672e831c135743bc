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

-- Options are honoured or refused, and names that mean nothing are ignored
SELECT from_csv('#1,2', 'a STRING, b INT', map('comment', '#')), from_csv('#1,2', 'a STRING, b INT', map('colour', 'red'));
--> {null, null} | {#1, 2}
SELECT from_csv('1', 'a INT', map('unescapedQuoteHandling', 'RAISE_ERROR'));
--> error: 0A000 UNSUPPORTED_FEATURE Lakescript does not support the option unescapedQuoteHandling => 'RAISE_ERROR'.
SELECT from_xml('<r/>', 'a INT', map('rowValidationXSDPath', 'r.xsd'));
--> error: 0A000 UNSUPPORTED_FEATURE Lakescript does not support the option rowValidationXSDPath => 'r.xsd'.
SELECT from_json('{}', 'a INT', map('rescuedDataColumn', 'rest'));
--> error: 0A000 UNSUPPORTED_FEATURE Lakescript does not support the option rescuedDataColumn => 'rest'.
SELECT to_csv(struct(1), map('charToEscapeQuoteEscaping', '!'));
--> error: 0A000 UNSUPPORTED_FEATURE Lakescript does not support the option charToEscapeQuoteEscaping => '!'.
SELECT from_csv('1', 'a NUMBR');
--> error: 42601 PARSE_SYNTAX_ERROR Syntax error at 'a NUMBR': there is no data type NUMBR.
SELECT from_json('[]', 'ARRAY<NUMBR>');
--> error: 0A000 UNSUPPORTED_DATATYPE There is no data type NUMBR.

-- Line ends and stray quotes are ordinary characters in one record
SELECT to_json(from_csv('x\ny,"p\r\nq","r"s,t\r', 'a STRING, b STRING, c STRING, d STRING'));
--> {"a":"x\ny","b":"p\r\nq","c":"\"r\"s","d":"t\r"}

-- NULL and BINARY in to_csv
SELECT to_csv(struct(X'0A1B', array(X'0C', NULL), array(NULL, 4, NULL, 5), map('k', NULL, 'j', 6), struct(NULL, DATE '2024-05-06')));
--> [0A 1B],"[[0C],]","[, 4,, 5]","{k ->, j -> 6}","{, 2024-05-06}"
SELECT to_csv(struct(array(NULL, 4)), map('nullValue', '-')), to_csv(struct(NULL::INT)), to_csv(struct(NULL::INT, NULL::INT));
--> "\"[ -, 4]\"" | NULL | ,

CREATE TABLE orders (id INT, doc STRING);
INSERT INTO orders VALUES
  (1, '{"Buyer": {"name": "Depot"}, "total": 12.50, "lines": [{"sku": "pen", "n": 2}, {"sku": "ink"}], "gift": null}'),
  (2, '{"Buyer": {"name": 7}, "total": "none", "lines": []}'),
  (3, '{"Buyer": '), (4, ''), (5, NULL);
--> ok

-- A path on a string ignores case after a dot, and keeps numbers as they are written.
SELECT doc:buyer.name, doc:['buyer'], doc:total, doc:lines[*].n, doc:gift FROM orders ORDER BY id;
--> Depot | NULL | 12.50 | [2,null] | NULL
--> 7 | NULL | none | [] | NULL
--> NULL | NULL | NULL | NULL | NULL
--> NULL | NULL | NULL | NULL | NULL
--> NULL | NULL | NULL | NULL | NULL

SELECT get_json_object(doc, '$.total'), get_json_object(doc, '$.lines[*].sku'), get_json_object(doc, '$.lines[*].n') FROM orders ORDER BY id;
--> 12.5 | ["pen","ink"] | 2
--> none | NULL | NULL
--> NULL | NULL | NULL
--> NULL | NULL | NULL
--> NULL | NULL | NULL

SELECT get_json_object('[[1, 2], [3]]', path) FROM VALUES (1, '$[0]'), (2, '$[*][*]'), (3, 'x'), (4, '$[1][0]') AS t(n, path) ORDER BY n;
--> [1,2]
--> [1,2,3]
--> NULL
--> 3

-- Only the fields that do not fit are NULL.
SELECT from_json(doc, 'total DECIMAL(4,1), lines ARRAY<STRUCT<sku: STRING, n: INT>>, _corrupt_record STRING') FROM orders ORDER BY id;
--> {12.5, [{pen, 2}, {ink, null}], null}
--> {null, [], {"Buyer": {"name": 7}, "total": "none", "lines": []}}
--> {null, null, {"Buyer": }
--> NULL
--> NULL

SELECT from_json(doc, 'total DOUBLE', map('mode', 'FAILFAST')) FROM orders;
--> error: 22023 MALFORMED_RECORD_IN_PARSING

SELECT from_json('{"a": [3]}', '{"type": "map", "keyType": "string", "valueType": {"type": "array", "elementType": "long"}}');
--> columns: entries map<string,array<bigint>>
--> {a -> [3]}

SELECT id, total, buyer FROM orders LATERAL VIEW json_tuple(doc, 'total', 'Buyer') j AS total, buyer ORDER BY id;
--> 1 | 12.5 | {"name":"Depot"}
--> 2 | none | {"name":7}
--> 3 | NULL | NULL
--> 4 | NULL | NULL
--> 5 | NULL | NULL

SELECT id % 2, schema_of_json_agg(doc) FROM orders WHERE id < 3 GROUP BY 1 ORDER BY 1;
--> 0 | STRUCT<Buyer: STRUCT<name: BIGINT>, lines: ARRAY<STRING>, total: STRING>
--> 1 | STRUCT<Buyer: STRUCT<name: STRING>, gift: STRING, lines: ARRAY<STRUCT<n: BIGINT, sku: STRING>>, total: DOUBLE>

SELECT to_json(named_struct('at', TIMESTAMP '2025-03-01 09:30:00', 'tiny', 0.00000025, 'odd', double('NaN'), 'raw', X'0102', 'list', array(NULL, 'a"b')),
  map('timeZone', 'Europe/Oslo'));
--> {"at":"2025-03-01T10:30:00.000+01:00","tiny":2.5E-7,"odd":"NaN","raw":"AQI=","list":[null,"a\"b"]}

-- Nesting is bounded.
SELECT json_array_length(repeat('[', n) || repeat(']', n)), try_parse_json(repeat('[', n) || repeat(']', n)) IS NULL FROM VALUES (1000), (500000) AS t(n) ORDER BY n;
--> 1 | false
--> NULL | true

CREATE TABLE events AS SELECT id, try_parse_json(doc) AS v FROM orders;
SELECT v:Buyer, v:buyer, try_cast(v:total AS DOUBLE), is_variant_null(v:gift), v:lines::ARRAY<MAP<STRING, STRING>> FROM events ORDER BY id;
--> {"name":"Depot"} | NULL | 12.5 | true | [{n -> 2, sku -> pen}, {sku -> ink}]
--> {"name":7} | NULL | NULL | false | []
--> NULL | NULL | NULL | false | NULL
--> NULL | NULL | NULL | false | NULL
--> NULL | NULL | NULL | false | NULL

SELECT v:total::INT FROM events;
--> error: 22023 INVALID_VARIANT_CAST

SELECT id, pos, value:sku FROM events, LATERAL variant_explode(v:lines) ORDER BY id, pos;
--> 1 | 0 | pen
--> 1 | 1 | ink

SELECT schema_of_variant_agg(v) FROM events;
--> OBJECT<Buyer: OBJECT<name: VARIANT>, gift: VOID, lines: ARRAY<OBJECT<n: BIGINT, sku: STRING>>, total: VARIANT>

SELECT to_variant_object(named_struct('z', parse_json('{"y": 1, "b": 2}'), 'b', DATE '2025-03-01')), parse_json('null');
--> {"b":"2025-03-01","z":{"b":2,"y":1}} | NULL

SELECT parse_json('{"k": 1, "k": 2}');
--> error: 22023 VARIANT_DUPLICATE_KEY

SELECT CAST(map('k', 1) AS VARIANT);
--> error: 42K09

-- Several paths into one text share a scan of it. A very long text is scanned for each.
WITH docs AS (
  SELECT * FROM VALUES (1, '{"a": 1, "b": {"c": "x\\ty"}}'), (2, '{"a": 2'), (3, NULL), (4, '{"a": null, "b": {"c": [7, 8]}}') AS t(id, doc)
  UNION ALL SELECT 5, '{"pad": "' || repeat(' ', 3000000) || '", "a": 5, "b": {"c": 6}}')
SELECT doc:a, length(doc:b.c), if(id = 4, doc:b.c[1], ''), get_json_object(trim(doc), '$.a'), get_json_object(trim(doc), '$.b.c[0]')
FROM docs ORDER BY id;
--> 1 | 3 |  | 1 | NULL
--> NULL | NULL |  | NULL | NULL
--> NULL | NULL |  | NULL | NULL
--> NULL | 5 | 8 | NULL | 7
--> 5 | 1 |  | 5 | NULL

CREATE TABLE shops (id INT, stock MAP<STRING, INT>, item STRING);
INSERT INTO shops VALUES (1, map('pen', 4, 'ink', NULL), 'pen'), (2, map(), 'cap'), (3, NULL, 'pen'), (4, map('cap', 9), NULL);
--> ok

SELECT id, stock[item], element_at(stock, 'cap'), map_contains_key(stock, 'ink'), map_keys(stock), map_values(stock),
  map_entries(stock) FROM shops ORDER BY id;
--> 1 | 4 | NULL | true | [pen, ink] | [4, null] | [{pen, 4}, {ink, null}]
--> 2 | NULL | NULL | false | [] | [] | []
--> 3 | NULL | NULL | NULL | NULL | NULL | NULL
--> 4 | NULL | 9 | false | [cap] | [9] | [{cap, 9}]

SELECT id, map_concat(stock, map('pad', id)), map_from_entries(map_entries(stock)),
  map_from_arrays(map_keys(stock), map_keys(stock)) FROM shops ORDER BY id;
--> 1 | {pen -> 4, ink -> null, pad -> 1} | {pen -> 4, ink -> null} | {pen -> pen, ink -> ink}
--> 2 | {pad -> 2} | {} | {}
--> 3 | NULL | NULL | NULL
--> 4 | {cap -> 9, pad -> 4} | {cap -> 9} | {cap -> cap}

SELECT map_concat(stock, map('cap', 1)) FROM shops;
--> error: 23505 DUPLICATED_MAP_KEY The map has the key cap twice.

SELECT map(item, id) FROM shops;
--> error: 2200E NULL_MAP_KEY The key of a map cannot be NULL.

SELECT map_concat(map(1, 1), map('2', 2));
--> error: 42K09 DATATYPE_MISMATCH.DATA_DIFF_TYPES The inputs of `map_concat` need a common type, but are MAP<INT, INT>, MAP<STRING, INT>.

SELECT map(map(1, 1), 1);
--> error: 42K09 DATATYPE_MISMATCH.INVALID_MAP_KEY_TYPE The key of a map cannot be MAP<INT, INT>.

SELECT id, explode_outer(stock) FROM shops;
--> 1 | pen | 4
--> 1 | ink | NULL
--> 2 | NULL | NULL
--> 3 | NULL | NULL
--> 4 | cap | 9

SELECT str_to_map('a:1:2,b'), str_to_map('a1b', '[0-9]'), str_to_map('a', ',', NULL), str_to_map('');
--> {a -> 1:2, b -> null} | {a -> null, b -> null} | NULL | { -> null}

SELECT struct(id, item AS what, 1) AS s, named_struct('n' || 'o', stock) AS t FROM shops WHERE id = 4;
--> columns: s struct<id:int,what:string,col3:int> | t struct<no:map<string,int>>
--> {4, null, 1} | {{cap -> 9}}

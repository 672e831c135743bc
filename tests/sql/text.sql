CREATE TABLE words (id INT, s STRING);
INSERT INTO words VALUES (1, ''), (2, NULL), (3, 'lake'), (4, ' Åre Lake '), (5, 'a lake, a House, and 12 boats_50%'), (6, 'straße 東京😀');
--> ok

-- Positions count characters.
SELECT id, length(s), octet_length(s), substring(s, 2, 3), substring(s, -3), substring(s, -6, 3), substring(s, 0, 1), left(s, 2), right(s, 2) FROM words ORDER BY id;
--> 1 | 0 | 0 | "" | "" | "" | "" | "" | ""
--> 2 | NULL | NULL | NULL | NULL | NULL | NULL | NULL | NULL
--> 3 | 4 | 4 | ake | ake | l | l | la | ke
--> 4 | 10 | 11 | Åre | "ke " | " La" | " " | " Å" | "e "
--> 5 | 33 | 33 | " la" | 50% | ts_ | a | "a " | 0%
--> 6 | 10 | 18 | tra | 東京😀 | "ße " | s | st | 京😀

SELECT id, upper(s), lower(s), initcap(s), trim(s), rtrim('e ', s), lpad(s, 6, 'é-'), rpad(s, 6), overlay(s, '__', 2, 1) FROM words ORDER BY id;
--> 1 | "" | "" | "" | "" | "" | é-é-é- | "      " | __
--> 2 | NULL | NULL | NULL | NULL | NULL | NULL | NULL | NULL
--> 3 | LAKE | lake | Lake | lake | lak | é-lake | "lake  " | l__ke
--> 4 | " ÅRE LAKE " | " åre lake " | " Åre Lake " | Åre Lake | " Åre Lak" | " Åre L" | " Åre L" | " __re Lake "
--> 5 | A LAKE, A HOUSE, AND 12 BOATS_50% | a lake, a house, and 12 boats_50% | A Lake, A House, And 12 Boats_50% | a lake, a House, and 12 boats_50% | a lake, a House, and 12 boats_50% | a lake | a lake | a__lake, a House, and 12 boats_50%
--> 6 | STRASSE 東京😀 | straße 東京😀 | Straße 東京😀 | straße 東京😀 | straße 東京😀 | straße | straße | s__raße 東京😀

SELECT id, instr(s, 'ake'), locate('a', s, 4), locate('', s, 9), locate('a', s, NULL), contains(s, 'and 12'), startswith(s, 'la'), endswith(s, '😀') FROM words ORDER BY id;
--> 1 | 0 | 0 | 1 | 0 | false | false | false
--> 2 | NULL | NULL | NULL | 0 | NULL | NULL | NULL
--> 3 | 2 | 0 | 1 | 0 | false | true | false
--> 4 | 7 | 7 | 1 | 0 | false | false | false
--> 5 | 4 | 4 | 1 | 0 | true | false | false
--> 6 | 0 | 4 | 1 | 0 | false | false | true

SELECT id, s || id, concat_ws('/', s, NULL, array('x', NULL)), replace(s, 'a', 'åå'), translate(s, 'aß東', '4s'), mask(s), levenshtein(s, 'lakes'), soundex(s) FROM words ORDER BY id;
--> 1 | 1 | /x | "" | "" | "" | 5 | ""
--> 2 | NULL | x | NULL | NULL | NULL | NULL | NULL
--> 3 | lake3 | lake/x | lååke | l4ke | xxxx | 1 | L200
--> 4 | " Åre Lake 4" | " Åre Lake /x" | " Åre Lååke " | " Åre L4ke " | " Xxx Xxxx " | 7 | " Åre Lake "
--> 5 | a lake, a House, and 12 boats_50%5 | a lake, a House, and 12 boats_50%/x | åå lååke, åå House, åånd 12 boååts_50% | 4 l4ke, 4 House, 4nd 12 bo4ts_50% | x xxxx, x Xxxxx, xxx nn xxxxx_nn% | 28 | A422
--> 6 | straße 東京😀6 | straße 東京😀/x | strååße 東京😀 | str4se 京😀 | xxxxxx 東京😀 | 8 | S360

SELECT id, split_part(s, ' ', 2), split_part(s, ' ', -1), split_part(s, ' ', -9), substring_index(s, 'a', 2), substring_index(s, ' ', -2), split(s, ',? ', 3) FROM words ORDER BY id;
--> 1 | "" | "" | "" | "" | "" | []
--> 2 | NULL | NULL | NULL | NULL | NULL | NULL
--> 3 | "" | lake | "" | lake | lake | [lake]
--> 4 | Åre | "" | "" | " Åre Lake " | "Lake " | [, Åre, Lake ]
--> 5 | lake, | boats_50% | "" | a l | 12 boats_50% | [a, lake, a House, and 12 boats_50%]
--> 6 | 東京😀 | 東京😀 | "" | straße 東京😀 | straße 東京😀 | [straße, 東京😀]

-- Each shape of LIKE pattern has its own loop.
SELECT id, s LIKE '', s LIKE '%', s LIKE 'la%', s LIKE 'a lake,%', s LIKE '%ke', s LIKE '%House%', s LIKE '%a%12%', s LIKE '%e _京_', s LIKE '%\_50\%', s LIKE '%_a_e%', s ILIKE '_åRE%' FROM words ORDER BY id;
--> 1 | true | true | false | false | false | false | false | false | false | false | false
--> 2 | NULL | NULL | NULL | NULL | NULL | NULL | NULL | NULL | NULL | NULL | NULL
--> 3 | false | true | true | false | true | false | false | false | false | true | false
--> 4 | false | true | false | false | false | false | false | false | false | true | true
--> 5 | false | true | false | true | false | true | true | false | true | true | false
--> 6 | false | true | false | false | false | false | false | true | false | true | false

SELECT p, 'abab' LIKE p FROM VALUES ('ab%ab'), ('aba%bab'), ('%b_b'), ('_____'), (NULL) t(p) ORDER BY p;
--> NULL | NULL
--> %b_b | true
--> _____ | false
--> ab%ab | true
--> aba%bab | false

SELECT s LIKE 'a\\b' FROM words;
--> error: 42601 INVALID_FORMAT.ESC_IN_THE_MIDDLE In the pattern 'a\b', the escape character may not stand before 'b'.

SELECT id, s RLIKE r'\d{2}%$', regexp_count(s, r'\w+'), regexp_extract(s, r'(\p{L}+)\s(\p{L}+)', 2), regexp_replace(s, r'(?i)(?<!l)(a)', '<$1>'), regexp_instr(s, '[e京]') FROM words ORDER BY id;
--> 1 | false | 0 | "" | "" | 0
--> 2 | NULL | NULL | NULL | NULL | NULL
--> 3 | false | 1 | "" | lake | 4
--> 4 | false | 2 | Lake | " Åre Lake " | 4
--> 5 | true | 7 | lake | <a> lake, <a> House, <a>nd 12 bo<a>ts_50% | 6
--> 6 | false | 2 | 東京 | str<a>ße 東京😀 | 6

SELECT regexp_replace('abc', '', '-'), split('abc', '(?=b)'), split('ab', 'x*'), split('ab', ''), regexp_extract('a', 'b', 5), regexp_replace('a', 'b', '$9');
--> -a-b-c- | [a, bc] | [a, b, ] | [a, b] | "" | a

SELECT regexp_replace('a', 'a', '$9');
--> error: 22023 INVALID_REGEXP_REPLACE The replacement '$9' of `regexp_replace` is invalid: a `$` names no group.

-- UTF8_LCASE reaches searches and results.
SELECT id, c LIKE '%LAKE%', c RLIKE 'åRE', instr(c, 'LAKE'), replace(c, 'A', '.'), trim('A ' FROM c), split_part(c, 'L', 2), endswith(c, 'KE'), upper(c) = 'lake'
FROM (SELECT id, s COLLATE UTF8_LCASE AS c FROM words) ORDER BY id;
--> 1 | false | false | 0 | "" | "" | "" | false | false
--> 2 | NULL | NULL | NULL | NULL | NULL | NULL | NULL | NULL
--> 3 | true | false | 1 | l.ke | lake | ake | true | true
--> 4 | true | true | 6 | " Åre L.ke " | Åre Lake | "ake " | false | false
--> 5 | true | false | 3 | . l.ke, . House, .nd 12 bo.ts_50% | lake, a House, and 12 boats_50% | ake, a House, and 12 boats_50% | false | false
--> 6 | false | false | 0 | str.ße 東京😀 | straße 東京😀 | "" | false | false

SELECT 'a' COLLATE nonsense;
--> error: 42704 COLLATION_INVALID_NAME There is no collation NONSENSE. Try UTF8_BINARY or UTF8_LCASE.

-- Only the chosen result of decode is computed.
SELECT id, decode(id - 1, 0, -1, 12 DIV (id - 1)), decode(s, NULL, 'none', '', 'empty') FROM words ORDER BY id;
--> 1 | -1 | empty
--> 2 | 12 | none
--> 3 | 6 | NULL
--> 4 | 4 | NULL
--> 5 | 3 | NULL
--> 6 | 2 | NULL

SELECT printf('%.2f %e %g %g %,d %x %08.2f %(d %+d %c %#o %10.3s| %S %b %<s %.0f %.1f', 1.005D, 99999.999D, 0.00001234D, 0D, 1234567, -1, -3.14159D, -5, 5, 65, 8, 'abcdef', 'é', NULL, 0.5D, 0.004D);
--> "1.01 1.000000e+05 1.23400e-05 0.00000 1,234,567 ffffffff -0003.14 (5) +5 A 010        abc| É false null 1 0.0"

SELECT hash(1Y, 1S), hash(1.5), hash(-0.0D), hash(1.5F), hash(true), hash(123456789012345678901.5), hash(-128.00000000000000000000), hash(DATE'2020-01-01'),
  hash(INTERVAL 1 DAY), hash(make_interval(1, 1, 1, 1, 1, 1, 1)), hash(TIME'01:02:03'), hash('abcdeé'), hash(NULL), hash(struct(1, array('a', NULL)));
--> 245521047 | -18083236 | -1670924195 | -221251528 | -559580957 | 975144850 | -1363675364 | -725858435 | 892267096 | -262187963 | -249506970 | -1044757832 | 42 | -936062819

SELECT id, xxhash64(id, s), hash(s, id), base64(s), string(unbase64(base64(s))) = s, decode(encode(s, 'UTF-16'), 'UTF-16') = s, url_decode(url_encode(s)) = s FROM words ORDER BY id;
--> 1 | -158827558839075212 | 990749207 | "" | true | true | true
--> 2 | 8420071140774656230 | 1765031574 | NULL | NULL | NULL | NULL
--> 3 | -8592217646671926839 | -1975979735 | bGFrZQ== | true | true | true
--> 4 | -7817147363663497586 | -2036497657 | IMOFcmUgTGFrZSA= | true | true | true
--> 5 | -978290457470331699 | 1605274102 | YSBsYWtlLCBhIEhvdXNlLCBhbmQgMTIgYm9hdHNfNTAl | true | true | true
--> 6 | 1141173413493468240 | 1622014140 | c3RyYcOfZSDmnbHkuqzwn5iA | true | true | true

SELECT hash(map(1, 2));
--> error: 42K09 DATATYPE_MISMATCH.HASH_MAP_TYPE `hash` cannot take a MAP, since equal maps may list their keys in different orders.

SELECT decode(X'D800', 'UTF-16BE');
--> error: 22000 MALFORMED_CHARACTER_CODING `decode` met bytes or characters that are not valid in UTF-16BE.

SELECT hex(make_valid_utf8(X'E282F0808080')), hex(encode('a', 'UTF-16')), hex(encode('a', 'UTF-32')), hex(lpad(X'AB', 3)), typeof(X'01' || X'02'), typeof(X'01' || 'a');
--> EFBFBDEFBFBDEFBFBDEFBFBDEFBFBD | FEFF0061 | 00000061 | 0000AB | binary | string

SELECT u, try_parse_url(u, 'HOST'), try_parse_url(u, 'USERINFO'), try_parse_url(u, 'FILE'), try_parse_url(u, 'QUERY', 'b')
FROM VALUES ('http://me@a_b.example/x'), ('mailto:a@b'), ('http://me@[::1]:80'), ('a.example/x?'), ('//h?ab=1&b=%20#f'), ('file:///a'), ('http://a/%zz'), ('http://1.2.3') t(u) ORDER BY u;
--> //h?ab=1&b=%20#f | h | NULL | ?ab=1&b=%20 | %20
--> a.example/x? | NULL | NULL | a.example/x? | NULL
--> file:///a | NULL | NULL | /a | NULL
--> http://1.2.3 | NULL | NULL | "" | NULL
--> http://a/%zz | NULL | NULL | NULL | NULL
--> http://me@[::1]:80 | [::1] | me | "" | NULL
--> http://me@a_b.example/x | NULL | NULL | /x | NULL
--> mailto:a@b | NULL | NULL | NULL | NULL

SELECT mode, string(aes_decrypt(aes_encrypt('sixteen bytes in', 'sixteen byte key', mode), 'sixteen byte key', mode)) FROM VALUES ('CBC'), ('ecb'), ('GCM') t(mode) ORDER BY mode;
--> CBC | sixteen bytes in
--> GCM | sixteen bytes in
--> ecb | sixteen bytes in

SELECT aes_decrypt(X'00', 'sixteen byte key', 'ECB');
--> error: 22023 INVALID_PARAMETER_VALUE.AES_CRYPTO_ERROR The value cannot be decrypted: it is damaged, or the key, mode or additional data is wrong.

-- A collation that is written out wins over a column's.
SELECT c = 'LAKE', c = 'LAKE' COLLATE UTF8_BINARY, c COLLATE UTF8_BINARY LIKE upper(c) FROM (SELECT s COLLATE UTF8_LCASE AS c FROM words WHERE id = 3);
--> true | false | false

SELECT 'a' COLLATE UTF8_LCASE = 'A' COLLATE UTF8_BINARY;
--> error: 42P21 COLLATION_MISMATCH.EXPLICIT

SELECT ai_query('model', 'hello', returnType => 'STRING');
--> error: 0A000 UNSUPPORTED_FEATURE ai_query

SELECT split('a::b:::c', '::'), regexp_count('aaaaa', 'aa'), 'a.b' RLIKE r'\.b', xpath_int('<a>x</a>', 'a'), xpath_double('<a/>', 'b'), xpath_string('', 'a');
--> [a, b, :c] | 2 | true | 0 | NaN | NULL

SELECT xpath_string('<a>', 'a');
--> error: 22023

-- A part of a string shares its memory, and is written back to where that is.
DECLARE rest = 'abcdefghijklmnopqrstuvwxyz0123456789';
SET VAR rest = substr(rest, 3);
SET VAR rest = (SELECT substr(rest, 3));
SET VAR (rest) = (SELECT split(rest, 'g')[1]);
EXECUTE IMMEDIATE 'SELECT substr(?, 2)' INTO rest USING rest;
CREATE TABLE shortened AS SELECT id, rest || id AS s FROM range(3);
UPDATE shortened SET s = substr(s, 3) WHERE id = 1;
UPDATE shortened SET s = trim(right(s, 20));
SELECT rest, startswith(rest, 'ijkl'), max(s) FROM shortened WHERE s LIKE 'rstu%';
--> ijklmnopqrstuvwxyz0123456789 | true | rstuvwxyz01234567892

-- Megabytes of text go to another goroutine, batch after batch.
SELECT sum(length(upper(s))), max(right(split(s, ',')[1], 4)), count(try_cast(s AS INT)), max(length(regexp_replace(s, 'b+', '')))
FROM (SELECT if(id % 5 = 0, NULL, repeat('ab', 1000) || ',' || id) AS s FROM range(5000));
--> 8019112 | 999 | 0 | 1005

SELECT regexp_replace('', '', '_', 2) || '.', regexp_replace('', '', '_'), regexp_replace('ab', '', '_', 2);
--> . | _ | a_b_

SELECT overlay(X'61' PLACING 'b' FROM 1);
--> error: 42K09 DATATYPE_MISMATCH.DATA_DIFF_TYPES

-- Arithmetic keeps a DATE unless the interval has a clock.
SELECT DATE '2024-01-31' + INTERVAL 1 MONTH AS a, DATE '2024-03-01' - 1 AS b, 2 + DATE '2024-02-28' AS c;
--> columns: a date | b date | c date
--> 2024-02-29 | 2024-02-29 | 2024-03-01

SELECT DATE '2024-03-01' - INTERVAL 1 DAY AS a, DATE '2024-03-01' - INTERVAL 1 HOUR AS b, DATE '2024-03-01' - DATE '2023-03-01' AS c;
--> columns: a date | b timestamp | c interval day
--> 2024-02-29 | 2024-02-29 23:00:00 | INTERVAL '366' DAY

SELECT '2024-03-01' + INTERVAL 90 MINUTES AS a, TIMESTAMP_NTZ '2024-03-01 06:00:00' - DATE '2024-02-28' AS b;
--> columns: a string | b interval day to second
--> 2024-03-01 01:30:00 | INTERVAL '2 06:00:00' DAY TO SECOND

SELECT DATE '2024-03-01' + 1L;
--> error: 42K09 DATATYPE_MISMATCH

SELECT DATE '2024-03-01' + make_interval(0, 0, 0, 0, 1);
--> error: 22006 INVALID_INTERVAL_WITH_MICROSECONDS_ADDITION

-- Intervals round halves away from zero.
SELECT INTERVAL 5 MONTHS / 2 AS a, INTERVAL -5 MONTHS * 0.5 AS b, 1.5D * INTERVAL 1 DAY AS c;
--> columns: a interval year to month | b interval year to month | c interval day to second
--> INTERVAL '0-3' YEAR TO MONTH | INTERVAL '-0-3' YEAR TO MONTH | INTERVAL '1 12:00:00' DAY TO SECOND

SELECT INTERVAL 1 DAY div INTERVAL 5 HOURS AS a, abs(INTERVAL -3 HOURS) AS b, INTERVAL 1 DAY - INTERVAL 1 MINUTE AS c;
--> columns: a bigint | b interval hour | c interval day to minute
--> 4 | INTERVAL '03' HOUR | INTERVAL '0 23:59' DAY TO MINUTE

SELECT INTERVAL 1 DAY / 0;
--> error: 22012 INTERVAL_DIVIDED_BY_ZERO

SELECT INTERVAL 2147483647 MONTHS + INTERVAL 1 MONTH;
--> error: 22015 INTERVAL_ARITHMETIC_OVERFLOW

SELECT INTERVAL 1 DAY + INTERVAL 1 MONTH;
--> error: 42K09 DATATYPE_MISMATCH

-- Fields.
SELECT year(DATE '-0001-12-31') AS a, extract(DOW_ISO FROM DATE '2024-05-19') AS b, extract(SECOND FROM TIMESTAMP '1969-12-31 23:59:59.25') AS c;
--> columns: a int | b int | c decimal(8,6)
--> -1 | 7 | 59.250000

SELECT extract(MONTH FROM INTERVAL -14 MONTHS) AS a, date_part('days', INTERVAL '3 4' DAY TO HOUR) AS b;
--> columns: a tinyint | b int
--> -2 | 3

SELECT extract(HOUR FROM INTERVAL 1 DAY);
--> error: 42601 INVALID_EXTRACT_FIELD

-- Patterns.
SELECT date_format(DATE '2024-05-07', 'EEEE, d MMMM yy (QQQ, D)') AS a, to_date('20240507', 'yyyyMMdd') AS b, try_to_date('2024-5-7', 'yyyy-MM-dd') AS c;
--> columns: a string | b date | c date
--> Tuesday, 7 May 24 (Q2, 128) | 2024-05-07 | NULL

SELECT to_timestamp('2024-02-30', 'yyyy-MM-dd');
--> error: 22007 CANNOT_PARSE_TIMESTAMP

SELECT try_to_timestamp('1', 'Q');
--> error: 22007 INVALID_DATETIME_PATTERN

SELECT make_timestamp(2024, 1, 1, 0, 0, 60.5);
--> error: 22023 INVALID_FRACTION_OF_SECOND

-- In Berlin, 2024-03-31 has no 02:30 and 2024-10-27 has two.
SET TIME ZONE 'Europe/Berlin';
--> ok

SELECT TIMESTAMP '2024-03-31 02:30:00' AS a, unix_seconds(TIMESTAMP '2024-10-27 02:30:00') AS b;
--> columns: a timestamp | b bigint
--> 2024-03-31 03:30:00 | 1729989000

SELECT TIMESTAMP '2024-03-30 12:00:00' + INTERVAL 1 DAY AS a, TIMESTAMP '2024-03-30 12:00:00' + INTERVAL 23 HOURS AS b;
--> columns: a timestamp | b timestamp
--> 2024-03-31 12:00:00 | 2024-03-31 12:00:00

SELECT timestampdiff(HOUR, DATE '2024-03-31', DATE '2024-04-01') AS a, date_format(date_trunc('hour', TIMESTAMP '2024-10-27 01:30:00Z'), 'HH:mm XXX z') AS b;
--> columns: a bigint | b string
--> 24 | 02:00 +01:00 CET

SELECT from_unixtime(0) AS a, to_timestamp('2024-07-01 12:00 UTC', 'yyyy-MM-dd HH:mm z') AS b, convert_timezone('UTC', TIMESTAMP_NTZ '2024-07-01 12:00:00') AS c;
--> columns: a string | b timestamp | c timestamp_ntz
--> 1970-01-01 01:00:00 | 2024-07-01 14:00:00 | 2024-07-01 10:00:00

-- timestampadd counts hours as they pass, and days on the wall clock. An interval counts 24 hours as a day.
SET TIME ZONE 'America/Los_Angeles';
SELECT timestampadd(HOUR, 48, t), timestampadd(SECOND, 172800, t), timestampadd(DAY, 2, t), t + INTERVAL 48 HOURS
FROM VALUES (TIMESTAMP '2024-03-09 15:30:00') AS v(t);
--> 2024-03-11 16:30:00 | 2024-03-11 16:30:00 | 2024-03-11 15:30:00 | 2024-03-11 15:30:00

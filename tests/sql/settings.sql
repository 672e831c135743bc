SET spark.sql.session.timeZone = America/Lima;
SELECT CAST(timestamp_seconds(0) AS STRING);
--> 1969-12-31 19:00:00

SET TIME ZONE INTERVAL '5:30' HOUR TO MINUTE;
--> spark.sql.session.timeZone | +05:30

SET timezone = 'Mars/Olympus';
--> error: 22022 INVALID_CONF_VALUE.TIME_ZONE

SET TIME ZONE INTERVAL 19 HOURS;
--> error: 22006 INVALID_INTERVAL_FORMAT

-- Statements that were already bound follow a change.
BEGIN
  DECLARE hours STRING DEFAULT '';
  FOR VALUES ('Asia/Tokyo'), ('Europe/Paris') AS v(zone) DO
    SET TIME ZONE zone;
    SET hours = hours || hour(timestamp_seconds(0));
  END FOR;
  SELECT hours;
END;
--> 91

RESET timezone;
SET TIMEZONE;
--> spark.sql.session.timeZone | UTC

-- Settings that change nothing here are stored as written.
SET team.motto = don`t`panic, 'ever';
SET team.motto;
--> team.motto | don`t`panic, 'ever'

RESET;
SET team.motto;
--> team.motto | <undefined>

SET use_cached_result = false;
--> use_cached_result | false

SET ansi_mode = TRUE;
SET spark.sql.legacy.anything = false;
--> ok

SET spark.sql.ansi.enabled = false;
--> error: 0A000 spark.sql.ansi.enabled

SET spark.sql.legacy.timeParserPolicy = LEGACY;
--> error: 0A000

SET spark.sql.caseSensitive = perhaps;
--> error: 22022 INVALID_CONF_VALUE.TYPE_MISMATCH

SET spark.sql.sources.partitionOverwriteMode = sometimes;
--> error: 22022 INVALID_CONF_VALUE.OUT_OF_RANGE_OF_OPTIONS

SET lakescript.row = 5;
--> error: 42K0I SQL_CONF_NOT_FOUND

SET lakescript.now = '2031-05-06 07:08:09';
SELECT current_date(), CAST(now() AS STRING);
--> 2031-05-06 | 2031-05-06 07:08:09

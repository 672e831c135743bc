package sqlerr

// Conditions raised by settings.
var (
	SettingType       = define("INVALID_CONF_VALUE.TYPE_MISMATCH", "22022", "The value '<confValue>' of <confName> is not <confType>.")
	SettingOption     = define("INVALID_CONF_VALUE.OUT_OF_RANGE_OF_OPTIONS", "22022", "The value '<confValue>' of <confName> is not one of <confOptions>.")
	SettingTimeZone   = define("INVALID_CONF_VALUE.TIME_ZONE", "22022", "The value '<confValue>' of <confName> is not a time zone.")
	SettingNotFound   = define("SQL_CONF_NOT_FOUND", "42K0I", "There is no setting <sqlConf>.")
	ZoneIntervalRange = define("INVALID_INTERVAL_FORMAT.TIMEZONE_INTERVAL_OUT_OF_RANGE", "22006", "The offset <input> must be whole seconds within 18 hours of UTC.")
)

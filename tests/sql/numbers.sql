-- Rounding.
SELECT round(x, 1), bround(x, 1), ceil(x), floor(x), round(x, -1), ceil(x, 1) FROM VALUES (9.95), (-14.25), (NULL) t(x);
--> 10.0 | 10.0 | 10 | 9 | 10 | 10.0
--> -14.3 | -14.2 | -14 | -15 | -10 | -14.2
--> NULL | NULL | NULL | NULL | NULL | NULL

SELECT round(1.005D, 2), round(1.005F, 2), round(-0.4D), round(1.25e300, -299), round(1.5, NULL), typeof(round(123.45, -5)), typeof(ceil(1.5D, 1));
--> 1.01 | 1.0 | 0.0 | 1.3E300 | NULL | decimal(6,0) | decimal(17,1)

SELECT round(127Y, -1);
--> error: 22003 ARITHMETIC_OVERFLOW

-- The last digits are Java's.
SELECT exp(1), pow(10, -5), log10(1e15), ln(10), pow(-2, 3), pow(-8, 1 / 3);
--> 2.7182818284590455 | 9.999999999999999E-6 | 15.0 | 2.302585092994046 | -8.0 | NaN

SELECT greatest(a, b), least(a, b) FROM VALUES (1D, double('nan')), (NULL, 2D), (NULL, NULL), (4D, 3D) t(a, b);
--> NaN | 1.0
--> 2.0 | 2.0
--> NULL | NULL
--> 4.0 | 3.0

SELECT conv('-1', 10, 16), conv(' 12x3', 10, 2), conv('1', 1, 10), hex(-1), hex(unhex('abc')), width_bucket(1, 10, 0, 5);
--> FFFFFFFFFFFFFFFF | 1100 | NULL | FFFFFFFFFFFFFFFF | 0ABC | 5

SELECT rand(7), randn(7) FROM range(0, 3, 1, 1);
--> 0.28188121484885875 | -1.773755556110447
--> 0.45998819035056326 | -0.32537852999017897
--> 0.7690971666031955 | 1.1637571325924414

-- Formats.
SELECT format_number(-0.001, 2), format_number(0.125D, 2), format_number(1, -1), format_number(-1234.5, '$#,##0.00;($#,##0.00)'), format_number(0.5, '#.##'), format_number(0.5, '#.00'), format_number(5, "000 'x'");
--> -0.00 | 0.12 | NULL | ($1,234.50) | 0.5 | .50 | 005 x

SELECT to_char(x, '9,999.99'), to_char(x, 'S0999.9'), to_char(x, '$9999.99PR'), to_char(x, '9999.MI') FROM VALUES (0), (0.5), (-5), (1234.56), (12345) t(x);
--> "    0.00" | +0000.0 | "$   0.00  " | "   0  "
--> "    0.50" | +0000.5 | "$   0.50  " | "####  "
--> "    5.00" | -0005.0 | <$   5.00> | "   5- "
--> 1,234.56 | +####.# | "$1234.56  " | "####  "
--> # ###.## | +####.# | "$####.##  " | "####  "

SELECT s, try_to_number(s, 'S9,999.99'), try_to_number(s, '000') FROM VALUES ('1,234.5'), ('1234'), ('- 5'), ('007'), ('1.555'), ('') t(s);
--> 1,234.5 | 1234.50 | NULL
--> 1234 | NULL | NULL
--> - 5 | -5.00 | NULL
--> 007 | 7.00 | 7
--> 1.555 | NULL | NULL
--> "" | NULL | NULL

SELECT to_number('1', '9,,9');
--> error: 42601 INVALID_FORMAT.CONT_THOUSANDS_SEPS

SELECT to_number('1', '9$');
--> error: 42601 INVALID_FORMAT.CUR_MUST_BEFORE_DIGIT

package numeric

import (
	"math"

	"lakescript/arrowtable/types"
	"lakescript/arrowtable/vector"
	"lakescript/engine/builtin/cast"
	"lakescript/engine/fn"
)

// onDouble declares a function from DOUBLE to DOUBLE, with one example.
func onDouble(name string, f func(float64) float64, doc, argument, want string) *fn.Function {
	return &fn.Function{
		Name: name, Params: oneValue, Doc: doc,
		Examples:  []fn.Example{{SQL: name + "(" + argument + ")", Want: want}},
		Overloads: []fn.Overload{fn.Pure(fn.Double, fn.Double, f)},
	}
}

// logarithm gives NULL at and below the place where f is infinite.
func logarithm(f func(float64) float64, pole float64) []fn.Overload {
	return []fn.Overload{fn.Unary(fn.Double, fn.Double, func(x float64) (float64, error) {
		if x <= pole {
			return 0, fn.ErrNull
		}
		return f(x), nil
	}).NeverFails()}
}

func constant(value float64) []fn.Overload {
	return []fn.Overload{fn.Nullary(fn.Double, func() (float64, error) { return value, nil }).NeverFails()}
}

func ofTwoDoubles(f func(x, y float64) float64) []fn.Overload {
	return []fn.Overload{fn.PureDyadic(fn.Double, fn.Double, fn.Double, f)}
}

var mathFunctions = []*fn.Function{
	onDouble("sqrt", math.Sqrt, "Returns the square root, or NaN for a negative number.", "6.25", "2.5"),
	onDouble("cbrt", math.Cbrt, "Returns the cube root.", "-64", "-4.0"),
	onDouble("exp", strictExp, "Returns e to the power of expr.", "2", "7.38905609893065"),
	onDouble("expm1", math.Expm1, "Returns exp(expr) - 1, accurately even near zero.", "1E-20", "1.0E-20"),
	{
		Name: "e", Overloads: constant(math.E),
		Doc:      "Returns the base of natural logarithms.",
		Examples: []fn.Example{{SQL: "round(e(), 3)", Want: "2.718"}},
	},
	{
		Name: "pow", Aliases: []string{"power"}, Params: []string{"base", "exponent"}, Overloads: ofTwoDoubles(strictPow),
		Doc:      "Raises base to a power, as a DOUBLE.",
		Examples: []fn.Example{{SQL: "pow(2, 10), pow(1.1, 30)", Want: "1024.0 | 17.44940226888645"}},
	},
	{
		Name: "ln", Params: oneValue, Overloads: logarithm(strictLog, 0),
		Doc:      "Returns the natural logarithm, or NULL unless expr is positive.",
		Examples: []fn.Example{{SQL: "ln(e()), ln(0)", Want: "1.0 | NULL"}},
	},
	{
		Name: "log", Params: []string{"exprOrBase", "expr?"},
		Overloads: append(logarithm(strictLog, 0), fn.Dyadic(fn.Double, fn.Double, fn.Double, logToBase).NeverFails()),
		Doc:       "Returns the natural logarithm of one argument, or the logarithm of the second to the base of the first. It is NULL unless both are positive.",
		Examples:  []fn.Example{{SQL: "log(2, 32), log(1)", Want: "5.0 | 0.0"}},
	},
	{
		Name: "log2", Params: oneValue, Overloads: logarithm(func(x float64) float64 { return strictLog(x) / math.Ln2 }, 0),
		Doc:      "Returns the logarithm to base 2, or NULL unless expr is positive.",
		Examples: []fn.Example{{SQL: "log2(1024)", Want: "10.0"}},
	},
	{
		Name: "log10", Params: oneValue, Overloads: logarithm(strictLog10, 0),
		Doc:      "Returns the logarithm to base 10, or NULL unless expr is positive.",
		Examples: []fn.Example{{SQL: "log10(1000)", Want: "3.0"}},
	},
	{
		Name: "log1p", Params: oneValue, Overloads: logarithm(math.Log1p, -1),
		Doc:      "Returns ln(1 + expr), accurately even near zero.",
		Examples: []fn.Example{{SQL: "log1p(1E-20), log1p(-1)", Want: "1.0E-20 | NULL"}},
	},
	{
		Name: "hypot", Params: []string{"x", "y"}, Overloads: ofTwoDoubles(hypot),
		Doc:      "Returns the distance of a point from the origin.",
		Examples: []fn.Example{{SQL: "hypot(5, 12)", Want: "13.0"}},
	},
	{
		Name: "sign", Aliases: []string{"signum"}, Params: oneValue,
		Overloads: []fn.Overload{
			fn.Pure(fn.Double, fn.Double, signum[float64]),
			fn.Pure(fn.YearMonth, fn.Double, signum[int32]),
			fn.Pure(fn.DayTime, fn.Double, signum[int64]),
		},
		Doc:      "Returns -1.0, 0.0 or 1.0 for a number or an interval that is negative, zero or positive.",
		Examples: []fn.Example{{SQL: "sign(-8), sign(INTERVAL 3 DAYS)", Want: "-1.0 | 1.0"}},
	},
	{
		Name: "factorial", Params: oneValue, Overloads: []fn.Overload{fn.Unary(fn.Int, fn.BigInt, factorial).NeverFails()},
		Doc:      "Returns the product of 1 to expr, or NULL unless expr is from 0 to 20.",
		Examples: []fn.Example{{SQL: "factorial(6), factorial(21)", Want: "720 | NULL"}},
	},
	{
		Name: "width_bucket", Params: []string{"expr", "min", "max", "buckets"},
		Overloads: []fn.Overload{widthBucket(fn.Double), widthBucket(fn.YearMonth), widthBucket(fn.DayTime)},
		Doc: "Cuts the range from min to max into equal buckets, counted from 1, and returns the one that holds expr. " +
			"Values outside give 0 or buckets + 1.",
		Examples: []fn.Example{{SQL: "width_bucket(35, 0, 100, 10), width_bucket(100, 0, 100, 10)", Want: "4 | 11"}},
	},
}

var trigonometricFunctions = []*fn.Function{
	{
		Name: "pi", Overloads: constant(math.Pi),
		Doc:      "Returns the ratio of a circle's circumference to its diameter.",
		Examples: []fn.Example{{SQL: "round(pi(), 4)", Want: "3.1416"}},
	},
	onDouble("degrees", func(x float64) float64 { return x * (180 / math.Pi) }, "Converts radians to degrees.", "pi() / 2", "90.0"),
	onDouble("radians", func(x float64) float64 { return x * (math.Pi / 180) }, "Converts degrees to radians.", "90", "1.5707963267948966"),
	onDouble("sin", math.Sin, "Returns the sine of an angle in radians.", "pi() / 2", "1.0"),
	onDouble("cos", math.Cos, "Returns the cosine of an angle in radians.", "pi()", "-1.0"),
	onDouble("tan", math.Tan, "Returns the tangent of an angle in radians.", "1E-9", "1.0E-9"),
	onDouble("cot", func(x float64) float64 { return 1 / math.Tan(x) }, "Returns 1 / tan(expr).", "0", "Infinity"),
	onDouble("sec", func(x float64) float64 { return 1 / math.Cos(x) }, "Returns 1 / cos(expr).", "pi()", "-1.0"),
	onDouble("csc", func(x float64) float64 { return 1 / math.Sin(x) }, "Returns 1 / sin(expr).", "pi() / 2", "1.0"),
	onDouble("asin", math.Asin, "Returns the angle in radians that has this sine, or NaN.", "1", "1.5707963267948966"),
	onDouble("acos", math.Acos, "Returns the angle in radians that has this cosine, or NaN.", "-1", "3.141592653589793"),
	onDouble("atan", math.Atan, "Returns the angle in radians that has this tangent.", "1", "0.7853981633974483"),
	{
		Name: "atan2", Params: []string{"y", "x"},
		Overloads: ofTwoDoubles(func(y, x float64) float64 { return math.Atan2(y+0, x+0) }), // adding zero drops its sign
		Doc:       "Returns the angle in radians from the positive x axis to a point.",
		Examples:  []fn.Example{{SQL: "degrees(atan2(1, -1))", Want: "135.0"}},
	},
	onDouble("sinh", math.Sinh, "Returns the hyperbolic sine.", "1E-9", "1.0E-9"),
	onDouble("cosh", math.Cosh, "Returns the hyperbolic cosine.", "1000", "Infinity"),
	onDouble("tanh", math.Tanh, "Returns the hyperbolic tangent.", "100", "1.0"),
	onDouble("asinh", asinh, "Returns the inverse of sinh.", "1", "0.8813735870195429"),
	onDouble("acosh", acosh, "Returns the inverse of cosh, or NaN below 1.", "2", "1.3169578969248166"),
	onDouble("atanh", atanh, "Returns the inverse of tanh, or NaN outside -1 to 1.", "0.5", "0.5493061443340548"),
}

func logToBase(base, x float64) (float64, error) {
	if base <= 0 || x <= 0 {
		return 0, fn.ErrNull
	}
	return strictLog(x) / strictLog(base), nil
}

// hypot is exact for whole triangles, which math.Hypot is not.
func hypot(x, y float64) float64 {
	if square := math.FMA(x, x, y*y); square > 1e-300 && square < 1e300 {
		return math.Sqrt(square)
	}
	return math.Hypot(x, y)
}

// Above this, x*x overflows. The inverse hyperbolic functions use Spark's formulas, and so round as it does.
const largestSquared = 0x1p511

func asinh(x float64) float64 {
	if math.Abs(x) >= largestSquared {
		return math.Asinh(x)
	}
	return strictLog(x + math.Sqrt(x*x+1))
}

func acosh(x float64) float64 {
	if math.Abs(x) >= largestSquared || x < 1 {
		return math.Acosh(x)
	}
	return strictLog(x + math.Sqrt(x*x-1))
}

func atanh(x float64) float64 { return 0.5 * (math.Log1p(x) - math.Log1p(-x)) }

func signum[T int32 | int64 | float64](x T) float64 {
	switch {
	case x > 0:
		return 1
	case x < 0:
		return -1
	}
	return float64(x)
}

func factorial(n int32) (int64, error) {
	if n < 0 || n > 20 {
		return 0, fn.ErrNull
	}
	product := int64(1)
	for ; n > 1; n-- {
		product *= int64(n)
	}
	return product, nil
}

func widthBucket[T int32 | int64 | float64](of fn.Of[T]) fn.Overload {
	return fn.PerRow([]types.Type{of.Type, of.Type, of.Type, types.BigInt}, fn.BigInt, func(args []*vector.Vector) func(int) (int64, error) {
		xs, starts, ends, counts := fn.ColumnOf[T](args[0]), fn.ColumnOf[T](args[1]), fn.ColumnOf[T](args[2]), fn.ColumnOf[int64](args[3])
		return func(row int) (int64, error) {
			return bucketOf(float64(xs.At(row)), float64(starts.At(row)), float64(ends.At(row)), counts.At(row))
		}
	}).NeverFails()
}

func bucketOf(x, start, end float64, count int64) (int64, error) {
	if start > end {
		x, start, end = -x, -start, -end
	}
	switch {
	case count <= 0 || count == math.MaxInt64 || math.IsNaN(x) || start == end || !isFinite(start) || !isFinite(end):
		return 0, fn.ErrNull
	case x < start:
		return 0, nil
	case x >= end:
		return count + 1, nil
	}
	return cast.Saturate(float64(count)*(x-start)/(end-start)) + 1, nil
}

func isFinite(x float64) bool { return math.Abs(x) <= math.MaxFloat64 }

package numeric

import (
	"math"

	"lakescript/arrowtable/vector"
)

// Spark computes exp, log and pow with Java's StrictMath, which is defined by the algorithms of fdlibm.
// Go's own differ in the last digits: its Log10(1000) is below 3, and its Pow drifts with the exponent.
// These follow the same reductions and polynomials, so that printed results agree.

const (
	ln2High = 6.93147180369123816490e-01
	ln2Low  = 1.90821492927058770002e-10
)

// highPart clears the low 32 bits, so that products of two such values are exact.
func highPart(x float64) float64 { return math.Float64frombits(math.Float64bits(x) &^ math.MaxUint32) }

// split returns the mantissa in [1, 2) of a positive number, its exponent, and the first 20 bits of its fraction.
func split(x float64) (mantissa float64, exponent int, leading uint64) {
	if x < 0x1p-1022 {
		x, exponent = x*0x1p54, -54
	}
	word := math.Float64bits(x)
	return math.Float64frombits(word&(1<<52-1) | 1023<<52), exponent + int(word>>52) - 1023, word >> 32 & 0xfffff
}

// halvedIf moves a factor of 2 from a mantissa to its exponent, without a branch.
func halvedIf(halves bool, mantissa float64, exponent int) (float64, int) {
	n := vector.BoolToInt(halves)
	return math.Float64frombits(math.Float64bits(mantissa) - uint64(n)<<52), exponent + n
}

// scaled is math.Ldexp for a number near 1.
func scaled(x float64, exponent int) float64 {
	if exponent < -1000 || exponent > 1000 {
		return math.Ldexp(x, exponent)
	}
	return x * math.Float64frombits(uint64(exponent+1023)<<52)
}

func isPositiveFinite(x float64) bool { return x > 0 && x <= math.MaxFloat64 }

// expRemainder is the polynomial that exp and pow share.
func expRemainder(x float64) float64 {
	t := x * x
	return x - t*(1.66666666666666019037e-01+t*(-2.77777777770155933842e-03+t*(6.61375632143793436117e-05+
		t*(-1.65339022054652515390e-06+t*4.13813679705723846039e-08))))
}

func strictExp(x float64) float64 {
	size := math.Abs(x)
	switch {
	case math.IsNaN(x) || size > 750:
		return math.Exp(x)
	case size < 0x1p-28:
		return 1 + x
	case size <= 0.5*math.Ln2:
		c := expRemainder(x)
		return 1 - (x*c/(c-2) - x)
	}
	k := math.Trunc(math.Log2E*x + math.Copysign(0.5, x))
	high, low := x-k*ln2High, k*ln2Low
	r := high - low
	c := expRemainder(r)
	return scaled(1-(low-r*c/(2-c)-high), int(k))
}

func strictLog(x float64) float64 {
	if !isPositiveFinite(x) {
		return math.Log(x)
	}
	x, exponent, leading := split(x)
	x, exponent = halvedIf(leading >= 0x6a09c, x, exponent) // above the square root of 2
	f, k := x-1, float64(exponent)
	if (leading+2)&0xfffff < 3 {
		return k*ln2High - (f*f*(0.5-f*(1.0/3)) - k*ln2Low - f)
	}
	s := f / (2 + f)
	z := s * s
	w := z * z
	r := z*(6.666666666666735130e-01+w*(2.857142874366239149e-01+w*(1.818357216161805012e-01+w*1.479819860511658591e-01))) +
		w*(3.999999999940941908e-01+w*(2.222219843214978396e-01+w*1.531383769920937332e-01))
	if leading-0x6147a <= 0x6b851-0x6147a {
		half := 0.5 * f * f
		return k*ln2High - (half - (s*(half+r) + k*ln2Low) - f)
	}
	return k*ln2High - (s*(f-r) - k*ln2Low - f)
}

func strictLog10(x float64) float64 {
	if !isPositiveFinite(x) {
		return math.Log(x)
	}
	x, exponent, _ := split(x)
	x, exponent = halvedIf(exponent < 0, x, exponent)
	k := float64(exponent)
	return k*3.69423907715893078616e-13 + math.Log10E*strictLog(x) + k*3.01029995663611771306e-01
}

func strictPow(x, y float64) float64 {
	size := math.Abs(x)
	switch {
	case y == 2:
		return x * x
	case math.IsNaN(y) || size == 1 && math.IsInf(y, 0):
		return math.NaN()
	case !isPositiveFinite(size) || size == 1 || y == 0 || y == 0.5 || math.Abs(y) == 1 || math.Abs(y) > 1<<64:
		return math.Pow(x, y)
	case x > 0:
		return positivePow(x, y)
	case y != math.Trunc(y):
		return math.NaN()
	case y/2 != math.Trunc(y/2):
		return -positivePow(size, y)
	}
	return positivePow(size, y)
}

// positivePow is 2^(y * log2(x)), with the exponent carried in two parts.
func positivePow(x, y float64) float64 {
	logHigh, logLow := preciseLog2(x)
	yHigh := highPart(y)
	high, low := yHigh*logHigh, (y-yHigh)*logHigh+y*logLow
	var n float64
	if size := math.Abs(high + low); size > 1100 {
		return math.Exp2(high + low)
	} else if highPart(size) > 0.5 {
		n = math.Round(high + low)
	}
	high -= n
	t := highPart(low + high)
	u, v := t*6.93147182464599609375e-01, (low-(t-high))*math.Ln2+t*-1.90465429995776804525e-09
	z := u + v
	w, c := v-(z-u), expRemainder(z)
	return scaled(1-(z*c/(c-2)-(w+z*w)-z), int(n))
}

// centres holds the numbers around which a logarithm is expanded, each with its own in two parts.
var centres = [2][3]float64{{1}, {1.5, 5.84962487220764160156e-01, 1.35003920212974897128e-08}}

func preciseLog2(x float64) (high, low float64) {
	const (
		ratio     = 9.61796693925975554329e-01 // 2 / (3 ln 2)
		ratioHigh = 9.61796700954437255859e-01
		ratioLow  = -7.02846165095275826516e-09
	)
	x, exponent, leading := split(x)
	x, exponent = halvedIf(leading >= 0xbb67a, x, exponent)
	near := &centres[vector.BoolToInt(leading-0x3988f < 0xbb67a-0x3988f)]
	centre, centreHigh, centreLow := near[0], near[1], near[2]
	u, v := x-centre, 1/(x+centre)
	s := u * v
	sHigh, sumHigh := highPart(s), highPart(x+centre)
	sLow := v * (u - sHigh*sumHigh - sHigh*(x-(sumHigh-centre)))
	z := s * s
	r := z*z*(5.99999999999994648725e-01+z*(4.28571428578550184252e-01+z*(3.33333329818377432918e-01+
		z*(2.72728123808534006489e-01+z*(2.30660745775561754067e-01+z*2.06975017800338417784e-01))))) + sLow*(sHigh+s)
	z = sHigh * sHigh
	tHigh := highPart(3 + z + r)
	u, v = sHigh*tHigh, sLow*tHigh+(r-(tHigh-3-z))*s
	pHigh := highPart(u + v)
	zHigh, zLow := ratioHigh*pHigh, ratioLow*pHigh+(v-(pHigh-u))*ratio+centreLow
	n := float64(exponent)
	high = highPart(zHigh + zLow + centreHigh + n)
	return high, zLow - (high - n - centreHigh - zHigh)
}

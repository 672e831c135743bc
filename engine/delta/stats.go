package delta

import (
	"encoding/json"
	"math"
	"time"
	"unicode/utf8"

	"lakescript/arrowtable/types"
	"lakescript/arrowtable/vector"
	"lakescript/engine/datetime"
	"lakescript/engine/decimal"
)

const (
	indexedColumns = 32
	maxBoundRunes  = 32
)

// statistics let readers skip files.
type statistics struct {
	Rows  uint64                     `json:"numRecords"`
	Min   map[string]json.RawMessage `json:"minValues,omitempty"`
	Max   map[string]json.RawMessage `json:"maxValues,omitempty"`
	Nulls map[string]json.RawMessage `json:"nullCount,omitempty"`
	Tight *bool                      `json:"tightBounds,omitempty"`
}

// extent is what is known of one column of a file.
type extent struct {
	column
	nulls       int
	least, most *vector.Vector // scalars, or nil before the first value
}

// newExtents covers the columns of a file that readers expect statistics for. It has nil for those that have no order.
func (l *layout) newExtents(columns []column) []*extent {
	if l.Configuration["delta.dataSkippingNumIndexedCols"] == "" && l.Configuration["delta.dataSkippingStatsColumns"] == "" {
		columns = columns[:min(len(columns), indexedColumns)]
	}
	return each(columns, func(c column) *extent {
		if c.Type.IsNested() || c.Type.Kind == types.KindVariant || c.Type.Kind == types.KindNull {
			return nil
		}
		return &extent{column: c}
	})
}

// add takes a flat vector of the stored type, so that strings compare by their bytes.
func (e *extent) add(v *vector.Vector) {
	e.nulls += v.NullCount()
	least, most := extremes(v)
	if least < 0 {
		return
	}
	if e.least == nil || vector.Compare(v, least, e.least, 0) < 0 {
		e.least = vector.ScalarAt(v, least)
	}
	if e.most == nil || vector.Compare(v, most, e.most, 0) > 0 {
		e.most = vector.ScalarAt(v, most)
	}
}

// extremes returns the rows of the least and the greatest value, or -1 if all are NULL.
func extremes(v *vector.Vector) (least, most int) {
	less := func(i, j int) bool { return vector.Compare(v, i, v, j) < 0 }
	if v.Layout().IsInteger() {
		values := v.Ints(new([]int64))
		less = func(i, j int) bool { return values[i] < values[j] }
	}
	least, most = -1, -1
	for row := range v.Len() {
		switch {
		case v.IsNull(row):
		case least < 0:
			least, most = row, row
		case less(most, row):
			most = row
		case less(row, least):
			least = row
		}
	}
	return least, most
}

// statisticsOf gives bounds for all columns or for none, since delta-rs takes a missing one for "no row matches".
func statisticsOf(rows uint64, extents []*extent) string {
	s := statistics{Rows: rows, Min: map[string]json.RawMessage{}, Max: map[string]json.RawMessage{}, Nulls: map[string]json.RawMessage{}}
	complete := true
	for _, e := range extents {
		if e == nil {
			continue
		}
		name := e.stored.Name
		if s.Nulls[name] = jsonOf(e.nulls); e.least != nil {
			s.Min[name], s.Max[name] = bound(e.least, false), bound(e.most, true)
			complete = complete && s.Min[name] != nil && s.Max[name] != nil
		}
	}
	if !complete {
		s.Min, s.Max = nil, nil
	}
	return string(jsonOf(s))
}

// bound spells a scalar, rounded outwards if need be, or returns nil.
func bound(v *vector.Vector, upper bool) json.RawMessage {
	slack := int64(vector.BoolToInt(upper)) * (microsPerMilli - 1)
	text, ok := "", false
	switch t := v.Type; t.Kind {
	case types.KindBoolean:
		return jsonOf(vector.At[bool](v, 0))
	case types.KindTinyInt, types.KindSmallInt, types.KindInt, types.KindBigInt:
		return jsonOf(v.Int(0))
	case types.KindFloat:
		return finite(float64(vector.At[float32](v, 0)))
	case types.KindDouble:
		return finite(vector.At[float64](v, 0))
	case types.KindDecimal:
		return json.RawMessage(decimal.Format(decimal.At(v, 0), int(t.Scale)))
	case types.KindString:
		text, ok = shortened(v.Text(0), upper)
	case types.KindDate:
		text, ok = timeText(time.Unix(v.Int(0)*(datetime.MicrosPerDay/datetime.MicrosPerSecond), 0), time.DateOnly)
	case types.KindTimestamp:
		text, ok = timeText(time.UnixMicro(v.Int(0)+slack), "2006-01-02T15:04:05.000Z")
	case types.KindTimestampNTZ:
		text, ok = timeText(time.UnixMicro(v.Int(0)+slack), "2006-01-02T15:04:05.000")
	}
	if !ok {
		return nil
	}
	return jsonOf(text)
}

// shortened returns the start of a long string, which for an upper bound is raised above all that start so.
func shortened(text string, upper bool) (string, bool) {
	runes := []rune(text[:min(len(text), utf8.UTFMax*(maxBoundRunes+1))])
	if len(runes) > maxBoundRunes {
		if runes = runes[:maxBoundRunes]; upper {
			runes[maxBoundRunes-1]++
			return string(runes), utf8.ValidString(text) && utf8.ValidRune(runes[maxBoundRunes-1])
		}
	}
	return string(runes), utf8.ValidString(text)
}

func finite(x float64) json.RawMessage {
	if math.IsNaN(x) || math.IsInf(x, 0) {
		return nil
	}
	return jsonOf(x)
}

// loosened returns the statistics of a file with that many rows, some of which have now been deleted.
func loosened(written string, rows uint64) string {
	var s statistics
	if json.Unmarshal([]byte(written), &s) != nil {
		s = statistics{}
	}
	s.Rows, s.Tight, s.Nulls = rows, new(bool), nil
	return string(jsonOf(s))
}

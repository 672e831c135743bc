package order

import (
	"lakescript/arrowtable/types"
	"lakescript/arrowtable/vector"
)

// Before returns those of n rows that come before a row of other keys, in the buffer.
func Before(keys []Key, n int, bound []Key, boundRow int, buffer *[]int32) []int32 {
	rows := notAfter(keys[0], n, bound[0].Column, boundRow, buffer)
	kept := rows[:0]
	for _, row := range rows {
		if Compare(keys, int(row), bound, boundRow) < 0 {
			kept = append(kept, row)
		}
	}
	return kept
}

// notAfter quickly leaves out most rows whose key comes after the bound.
func notAfter(key Key, n int, bound *vector.Vector, boundRow int, buffer *[]int32) []int32 {
	column := key.Column
	if column.IsConstant() || bound.IsNull(boundRow) || column.Type.Collation != types.UTF8Binary {
		return vector.First(n).List(buffer)
	}
	rows := vector.Sized(buffer, n)[:0]
	switch column.Layout() {
	case types.LayoutInt32:
		return numbersNotAfter(key, n, vector.At[int32](bound, boundRow), rows)
	case types.LayoutInt64:
		return numbersNotAfter(key, n, vector.At[int64](bound, boundRow), rows)
	case types.LayoutFloat32:
		return numbersNotAfter(key, n, vector.At[float32](bound, boundRow), rows)
	case types.LayoutFloat64:
		return numbersNotAfter(key, n, vector.At[float64](bound, boundRow), rows)
	case types.LayoutInt128:
		limit := vector.At[types.Int128](bound, boundRow)
		for row, x := range vector.Values[types.Int128](column)[:n] {
			if x.Less(limit) != key.Descending || x == limit || column.IsNull(row) {
				rows = append(rows, int32(row))
			}
		}
	case types.LayoutView:
		limit := bound.Text(boundRow)
		for row := range n {
			if s := column.Text(row); s < limit != key.Descending || s == limit || column.IsNull(row) {
				rows = append(rows, int32(row))
			}
		}
	default:
		return vector.First(n).List(buffer)
	}
	return rows
}

func numbersNotAfter[T int32 | int64 | float32 | float64](key Key, n int, limit T, rows []int32) []int32 {
	descending, valid := key.Descending, key.Column.Validity()
	if !key.NullsFirst {
		valid = nil
	}
	for row, x := range vector.Values[T](key.Column)[:n] {
		isAfter := x > limit
		if descending {
			isAfter = x < limit
		}
		if !isAfter || valid != nil && !vector.Bit(valid, row) {
			rows = append(rows, int32(row))
		}
	}
	return rows
}

// MarkChanges sets the flag of each row of a flat or constant column that differs from the row before it.
func MarkChanges(flags []bool, column *vector.Vector) {
	layout := column.Layout()
	switch {
	case column.IsConstant():
	case layout == types.LayoutInt32 && !column.MayHaveNulls():
		markUnequal(flags, vector.Values[int32](column))
	case layout == types.LayoutInt64 && !column.MayHaveNulls():
		markUnequal(flags, vector.Values[int64](column))
	case layout == types.LayoutView && !column.MayHaveNulls() && column.Type.Collation == types.UTF8Binary:
		views := vector.Values[vector.View](column)
		for row := 1; row < len(flags); row++ {
			if x, y := &views[row-1], &views[row]; *x != *y && (x.Head != y.Head || column.TextOf(x) != column.TextOf(y)) {
				flags[row] = true
			}
		}
	default:
		for row := 1; row < len(flags); row++ {
			flags[row] = flags[row] || vector.Compare(column, row-1, column, row) != 0
		}
	}
}

func markUnequal[T comparable](flags []bool, values []T) {
	for row := 1; row < len(flags); row++ {
		flags[row] = vector.BoolToInt(flags[row])|vector.BoolToInt(values[row-1] != values[row]) != 0
	}
}

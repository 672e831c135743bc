// Package collection declares the functions of arrays, maps and structs, the generators and the
// functions that take lambdas.
//
// A kernel works out where each element of its result comes from, and then gathers the elements of
// the whole batch at once. A result that is a run of its argument shares that argument's children.
// Children may hold many more elements than the batch refers to, so no kernel walks them whole.
package collection

import (
	"math"
	"slices"

	"lakescript/arrowtable/types"
	"lakescript/arrowtable/vector"
	"lakescript/engine/builtin/cast"
	"lakescript/engine/fn"
	"lakescript/engine/sqlerr"
)

// Functions lists the family.
var Functions = slices.Concat(
	constructors, accessFunctions, searchFunctions, editFunctions, setFunctions, orderFunctions, reverseFunctions,
	sequenceFunctions, textFunctions, mapFunctions, zipFunctions, lambdaFunctions, foldFunctions, generators,
)

// maxElements is Spark's limit for one array. Ranges are 32 bits wide, so it bounds a batch too.
const maxElements = math.MaxInt32 - 15

func checkSize(elements int64) error {
	if elements > maxElements {
		return sqlerr.CollectionTooLarge.New(elements, maxElements)
	}
	return nil
}

func signature(args ...types.Type) []types.Type { return args }

func ranges(list *vector.Vector) []vector.Range { return vector.Values[vector.Range](list) }

func rangeOf(start, end int) vector.Range {
	return vector.Range{Offset: int32(start), Len: int32(end - start)}
}

// textOf shows a value in an error message.
func textOf(env *fn.Env, v *vector.Vector, row int) string {
	if v.IsNull(row) {
		return "NULL"
	}
	return string(cast.NewFormatter(env, v.Type)(nil, v, row&v.Mask()))
}

// positions is a growing list of rows of a child vector, in which a negative one stands for NULL.
type positions []int32

// extend adds n arbitrary entries and returns them.
func (p *positions) extend(n int) []int32 {
	at := len(*p)
	if at+n > cap(*p) {
		*p = append(vector.Alloc[int32](max(at+n, 2*at))[:0], *p...)
	}
	*p = (*p)[:at+n]
	return (*p)[at:]
}

func (p *positions) add(position int32) { p.extend(1)[0] = position }

func (p *positions) addRange(r vector.Range) {
	added := p.extend(int(r.Len))
	for i := range added {
		added[i] = r.Offset + int32(i)
	}
}

func (p *positions) repeat(position int32, n int) {
	added := p.extend(n)
	for i := range added {
		added[i] = position
	}
}

// spread lists the elements of a batch one after another.
type spread struct {
	picked  positions      // where each element lies in the children
	owners  positions      // the row that it belongs to
	ranges  []vector.Range // each row's part of the two
	gapless bool           // picked counts up by one
}

// of lists the elements of the rows of list that are not NULL in valid.
func (s *spread) of(list, valid *vector.Vector, rows int) error {
	from, mask, to, total := ranges(list), list.Mask(), vector.Sized(&s.ranges, rows), 0
	for row := range to {
		to[row] = vector.Range{Offset: int32(total)}
		if !valid.IsNull(row) {
			to[row].Len = from[row&mask].Len
			total += int(to[row].Len)
		}
	}
	if err := checkSize(int64(total)); err != nil {
		return err
	}
	s.picked, s.owners, s.gapless = s.picked[:0], s.owners[:0], total > 0
	picked, owners := s.picked.extend(total), s.owners.extend(total)
	for row, r := range to {
		shift := from[row&mask].Offset - r.Offset
		for i := r.Offset; i < r.End(); i++ {
			picked[i], owners[i] = i+shift, int32(row)
		}
		if r.Len > 0 && shift != picked[0] {
			s.gapless = false
		}
	}
	return nil
}

// copy appends the elements of the first rows of list to other children. The ranges then say where they lie there.
func (s *spread) copy(children []*vector.Vector, list *vector.Vector, rows int) error {
	if err := s.of(list, list, rows); err != nil {
		return err
	}
	base := children[0].Len()
	for row := range s.ranges {
		s.ranges[row].Offset += int32(base)
	}
	for i, child := range children {
		child.Append(list.Children[i], s.selection())
	}
	return checkSize(int64(children[0].Len()))
}

// selection names the listed elements in the children.
func (s *spread) selection() vector.Selection {
	if s.gapless {
		return vector.Span(int(s.picked[0]), len(s.picked))
	}
	return vector.Pick(s.picked)
}

// indexes makes out the position of each listed element in its row, from 0.
func (s *spread) indexes(out *vector.Vector) {
	out.Reset(len(s.picked))
	values := vector.Values[int32](out)
	for i, row := range s.owners {
		values[i] = int32(i) - s.ranges[row].Offset
	}
}

// records makes structs of vectors that exist already.
type records struct{ shell *vector.Vector }

func newRecords() records { return records{vector.New(types.Struct(), 0)} }

// view makes out a struct vector of n rows with these fields. Resetting out itself to n rows would
// allocate and clear children that are then replaced.
func (r records) view(out *vector.Vector, n int, fields ...*vector.Vector) {
	r.shell.Reset(n)
	r.shell.Children = append(r.shell.Children, fields...)
	out.Alias(r.shell)
}

// shareRanges gives each row of the result the range that it has in list.
func shareRanges(out, list *vector.Vector) {
	from, mask, to := ranges(list), list.Mask(), ranges(out)
	for row := range to {
		to[row] = from[row&mask]
	}
}

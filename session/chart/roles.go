package chart

import (
	"slices"
	"strings"

	"lakescript/arrowtable/render"
	"lakescript/engine/catalog"
	"lakescript/engine/sqlerr"
)

const unchosen = -1

// roles are the positions of the columns that a chart draws. A histogram has no y.
type roles struct {
	kind     string
	x, color int
	y        []int
}

// choose finds the columns that the options name, and picks the others.
func choose(options Options, columns []render.Column) (roles, error) {
	r, err := named(options, columns)
	if err != nil {
		return r, err
	}
	r.fill(columns)
	switch {
	case r.kind == Histogram && len(r.y) > 0:
		return r, sqlerr.NothingToChart.New("a histogram counts the values of x and has no y")
	case r.x == unchosen || r.kind != Histogram && len(r.y) == 0:
		return r, sqlerr.NothingToChart.New("a " + r.kind + " chart needs more columns").Hint("Select one for x and numbers for y, or one column of numbers for a histogram.")
	case len(r.y) > 1 && r.color != unchosen:
		return r, sqlerr.NothingToChart.New("color= goes with only one y column")
	case options.Bins != 0 && r.kind != Histogram:
		return r, sqlerr.NothingToChart.New("only a histogram has bins")
	case options.Bins > maxBins:
		return r, sqlerr.ChartTooLarge.New(maxBins, "bins")
	}
	measured := r.y
	if r.kind == Histogram {
		measured = []int{r.x}
	}
	for _, i := range measured {
		if column := columns[i]; !column.Numeric {
			return r, sqlerr.NothingToChart.New(catalog.Quote(column.Name) + " is of type " + column.Type + ", not a number")
		}
	}
	return r, nil
}

func named(options Options, columns []render.Column) (r roles, err error) {
	var names []string
	for _, column := range columns {
		names = append(names, column.Name)
	}
	find := func(name string) int {
		i := slices.IndexFunc(names, func(other string) bool { return name != "" && strings.EqualFold(name, other) })
		if i < 0 && name != "" {
			err = catalog.Suggest(sqlerr.NothingToChart.New("the result has no column "+catalog.Quote(name)), name, names)
		}
		return i
	}
	r = roles{kind: options.Kind, x: find(options.X), color: find(options.Color)}
	for _, name := range options.Y {
		r.y = append(r.y, find(name))
	}
	return r, err
}

// free returns the columns on the given scales that have no role yet, by the order of the scales.
func (r *roles) free(columns []render.Column, scales ...scale) (found []int) {
	for _, wanted := range scales {
		for i, column := range columns {
			if scaleOf(column) == wanted && i != r.x && i != r.color && !slices.Contains(r.y, i) {
				found = append(found, i)
			}
		}
	}
	return found
}

func first(positions []int) int { return append(positions, unchosen)[0] }

func (r *roles) fill(columns []render.Column) {
	if r.kind == "" && len(r.y) == 0 && (len(columns) == 1 || len(r.free(columns, numeric)) == 0 && r.x != unchosen && columns[r.x].Numeric) {
		r.kind = Histogram
	}
	if r.x == unchosen {
		r.x = r.defaultX(columns)
	}
	if r.kind == "" {
		r.kind = Bar
		if r.x != unchosen {
			r.kind = [...]string{categorical: Bar, numeric: Scatter, temporal: Line}[scaleOf(columns[r.x])]
		}
	}
	if r.kind == Histogram {
		return
	}
	if len(r.y) == 0 {
		r.y = r.free(columns, numeric)
		if r.kind == Scatter || r.color != unchosen {
			r.y = r.y[:min(len(r.y), 1)]
		}
	}
	// A scatter's rows are often named one by one, so a column of text does not mean groups there.
	if others := r.free(columns, categorical); r.color == unchosen && len(r.y) == 1 && len(others) == 1 && r.kind != Scatter {
		r.color = others[0]
	}
}

// defaultX prefers time, then text. A number serves if it comes first and leaves another for y, as a year does.
func (r *roles) defaultX(columns []render.Column) int {
	numbers := r.free(columns, numeric)
	spare := len(numbers) > 0 && len(numbers)+len(r.y) > 1
	switch {
	case r.kind == Histogram:
		return first(r.free(columns, numeric, temporal, categorical))
	case spare && r.kind == Scatter:
		return numbers[0]
	case spare && numbers[0] == 0 && r.kind != "":
		return first(r.free(columns, temporal, numeric))
	}
	return first(r.free(columns, temporal, categorical, numeric))
}

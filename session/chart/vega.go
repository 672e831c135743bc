package chart

import "slices"

// object is a JSON object.
type object = map[string]any

// VegaLite returns a specification of version 5, to be marshalled as JSON. Its fields have names of
// their own, since Vega-Lite reads dots and brackets in a name as a path.
func (c *Chart) VegaLite() map[string]any {
	width, height := c.size()
	spec := object{
		"$schema": "https://vega.github.io/schema/vega-lite/v5.json", "description": c.String(),
		"width": width, "height": height, "autosize": object{"type": "fit", "contains": "padding"},
		"data": object{"values": c.values()}, "mark": c.mark(), "encoding": c.encoding(),
	}
	if c.title != "" {
		spec["title"] = c.title
	}
	return spec
}

func (c *Chart) values() (values []object) {
	for _, s := range c.series {
		for _, p := range s.points {
			value := object{"x": p.x, "y": p.y}
			switch {
			case c.kind == Histogram:
				value["x"], value["end"] = tidy(p.x), tidy(p.x+c.binWidth)
			case c.scale == categorical:
				value["x"] = c.categories[int(p.x)]
			}
			if c.hasLegend() {
				value["series"] = s.name
			}
			values = append(values, value)
		}
	}
	return values
}

func (c *Chart) mark() object {
	mark := object{"type": "bar", "color": colors[0], "opacity": c.opacity()}
	switch c.kind {
	case Line:
		mark["type"], mark["point"] = "line", c.hasDots()
	case Scatter:
		mark["type"] = "circle"
	}
	return mark
}

// hasDots reports whether a line is sparse enough to mark each of its points.
func (c *Chart) hasDots() bool { return c.points() <= 40*len(c.series) }

// opacity lets marks that overlap show through.
func (c *Chart) opacity() float64 {
	if c.kind == Scatter || c.kind == Histogram && len(c.series) > 1 {
		return 0.6
	}
	return 1
}

func (c *Chart) encoding() object {
	x := object{"field": "x", "title": c.xName, "type": [...]string{categorical: "nominal", numeric: "quantitative", temporal: "temporal"}[c.scale]}
	y := object{"field": "y", "title": c.yName, "type": "quantitative", "stack": nil}
	tooltip := []object{{"field": "x", "title": c.xName}, {"field": "y", "title": c.yName, "type": "quantitative"}}
	encoding := object{"x": x, "y": y}
	across := "x"
	if c.sideways() {
		encoding, across = object{"x": y, "y": x}, "y"
	}
	switch {
	case c.kind == Histogram:
		x["bin"], encoding["x2"] = object{"binned": true, "step": c.binWidth}, object{"field": "end"}
	case c.scale == categorical:
		x["sort"], x["axis"] = c.categories, object{"labelAngle": 0, "labelOverlap": true, "labelLimit": 260}
	case c.scale == numeric:
		x["scale"] = object{"zero": false}
		if low, high := c.extent(); max(-low.x, high.x) < 1e4 && !slices.ContainsFunc(c.series, hasFraction) {
			x["axis"] = object{"format": "d", "tickMinStep": 1} // so that a year is not 2,030.0
		}
	default:
		x["scale"] = object{"type": "utc"}
		tooltip[0]["timeUnit"], tooltip[0]["format"] = "utcyearmonthdatehoursminutesseconds", "%Y-%m-%d %H:%M:%S"
	}
	if c.kind == Line || c.kind == Scatter {
		y["scale"] = object{"zero": false}
	}
	if c.hasLegend() {
		names := c.seriesNames()
		encoding["color"] = object{"field": "series", "title": c.group, "scale": object{"domain": names, "range": colors[:len(names)]}}
		tooltip = append(tooltip, object{"field": "series"})
		if c.kind == Bar {
			encoding[across+"Offset"] = object{"field": "series", "sort": names}
		}
	}
	encoding["tooltip"] = tooltip
	return encoding
}

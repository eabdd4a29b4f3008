package chart

import (
	"math"
	"strconv"
	"strings"

	"gonum.org/v1/plot"
	"gonum.org/v1/plot/vg"
	"gonum.org/v1/plot/vg/draw"
)

const tickSize = 9

func (c Chart) axes() *plot.Plot {
	p := plot.New()
	p.X.Label.Text, p.Y.Label.Text = c.XLabel, c.YLabel
	for _, axis := range []*plot.Axis{&p.X, &p.Y} {
		axis.Label.TextStyle.Font, axis.Label.TextStyle.Color, axis.Label.Padding = textStyle(10.5).Font, ink, 5
		axis.Tick.Label.Font, axis.Tick.Label.Color = textStyle(tickSize).Font, ink
		axis.LineStyle = draw.LineStyle{Color: muted, Width: 0.6}
		axis.Tick.LineStyle, axis.Tick.Length, axis.Padding = axis.LineStyle, 3, 0
	}
	columns := categoryTicks(c.Categories)
	p.X.Min, p.X.Max, p.X.Tick.Marker = -0.5, float64(max(len(c.Categories), 1))-0.5, columns
	if c.slanted() {
		p.X.Tick.Label.Rotation, p.X.Tick.Label.XAlign, p.X.Tick.Label.YAlign = math.Pi/5, draw.XRight, draw.YTop
		for i, tick := range columns {
			columns[i].Label = strings.ReplaceAll(tick.Label, "\n", " ")
		}
	}
	if c.Form == Grid {
		var rows []string
		for _, s := range c.Series {
			rows = append(rows, s.Name)
		}
		p.Y.Min, p.Y.Max, p.Y.Tick.Marker = -0.5, float64(max(len(rows), 1))-0.5, categoryTicks(rows)
		return p
	}
	ticks := c.valueTicks()
	p.Y.Min, p.Y.Max, p.Y.Tick.Marker = ticks[0].Value, ticks[len(ticks)-1].Value, ticks
	return p
}

// categoryTicks labels every category, or every few if there are many.
func categoryTicks(names []string) plot.ConstantTicks {
	const most = 24
	var ticks plot.ConstantTicks
	for i := 0; i < len(names); i += (len(names) + most - 1) / most {
		ticks = append(ticks, plot.Tick{Value: float64(i), Label: wrap(names[i])})
	}
	return ticks
}

// wrap breaks a long label in two at the space nearest its middle.
func wrap(label string) string {
	label = shorten(label, 36)
	best := -1
	for i, r := range label {
		if r == ' ' && len(label) > 11 && (best < 0 || abs(2*i-len(label)) < abs(2*best-len(label))) {
			best = i
		}
	}
	if best < 0 {
		return label
	}
	return label[:best] + "\n" + label[best+1:]
}

// shorten cuts the middle out of a long name, since models' names differ at their ends.
func shorten(name string, limit int) string {
	runes := []rune(strings.Join(strings.Fields(name), " "))
	if len(runes) <= limit {
		return string(runes)
	}
	return string(runes[:limit/2]) + "…" + string(runes[len(runes)-limit/2+1:])
}

func abs(n int) int { return max(n, -n) }

// slanted reports whether level labels would touch.
func (c Chart) slanted() bool {
	ticks := categoryTicks(c.Categories)
	for i := 1; i < len(ticks); i++ {
		style := textStyle(tickSize)
		if (style.Width(ticks[i-1].Label)+style.Width(ticks[i].Label))/2+3 > (Width-0.8*vg.Inch)/vg.Length(len(ticks)) {
			return true
		}
	}
	return false
}

// valueTicks covers zero and all values in round steps. An interval may run off the axis, since one
// wild interval would otherwise flatten the rest.
func (c Chart) valueTicks() plot.ConstantTicks {
	low, high, scale := 0.0, 0.0, 1.0
	if c.Percent {
		scale = 100
	}
	if c.Percent && !c.Fit {
		high = 1
	}
	cover := func(v float64) {
		if !math.IsNaN(v) && !math.IsInf(v, 0) {
			low, high = min(low, v), max(high, v)
		}
	}
	for _, s := range c.Series {
		for _, p := range s.Points {
			if p.N > 0 {
				reach := 0.25 * math.Abs(p.Value)
				cover(p.Value)
				cover(max(p.Low, p.Value-reach))
				cover(min(p.High, p.Value+reach))
			}
		}
	}
	if c.Guide != nil {
		for _, v := range c.Guide.Values {
			cover(v)
		}
	}
	if high == low {
		high = 1
	}
	const slack = 1e-9
	step := roundStep((high - low) / 7)
	var ticks plot.ConstantTicks
	for i := math.Floor(low/step + slack); i <= math.Ceil(high/step-slack); i++ {
		ticks = append(ticks, plot.Tick{Value: i * step, Label: strconv.FormatFloat(i*step*scale, 'g', 7, 64)})
	}
	return ticks
}

// roundStep returns the first of 1, 2, 5, 10, 20 and so on, at any scale, that reaches least.
func roundStep(least float64) float64 {
	unit := math.Pow10(int(math.Floor(math.Log10(least))))
	for _, factor := range []float64{1, 2, 5} {
		if factor*unit >= least {
			return factor * unit
		}
	}
	return 10 * unit
}

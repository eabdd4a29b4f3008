package chart

import (
	"gonum.org/v1/plot/vg"
	"gonum.org/v1/plot/vg/draw"
)

const (
	legendSize  = 9
	legendRow   = 13
	swatchWidth = 16
)

// A legend flows in rows above the axes, where it can cover no data.
type legend struct {
	form    Form
	entries []legendEntry
}

type legendEntry struct {
	name string
	// series is -1 for the guide.
	series, row int
	x           vg.Length
}

func (c Chart) legend() legend {
	l := legend{form: c.Form}
	var x vg.Length
	row := 0
	add := func(name string, series int) {
		name = shorten(name, 64)
		w := swatchWidth + 4 + textStyle(legendSize).Width(name)
		if x > 0 && x+w > Width-2*margin {
			x, row = 0, row+1
		}
		l.entries = append(l.entries, legendEntry{name, series, row, x})
		x += w + 12
	}
	for i, s := range c.Series {
		if c.Form != Grid && s.Name != "" {
			add(s.Name, i)
		}
	}
	if c.Guide != nil {
		add(c.Guide.Name, -1)
	}
	return l
}

func (l legend) height() vg.Length {
	if len(l.entries) == 0 {
		return 0
	}
	return vg.Length(l.entries[len(l.entries)-1].row+1)*legendRow + 6
}

func (l legend) draw(canvas draw.Canvas) {
	style := textStyle(legendSize)
	style.YAlign = draw.YCenter
	for _, e := range l.entries {
		at := func(dx, dy vg.Length) vg.Point {
			return vg.Point{X: canvas.Min.X + e.x + dx, Y: canvas.Max.Y - (vg.Length(e.row)+0.5)*legendRow + dy}
		}
		stroke := []vg.Point{at(0, 0), at(swatchWidth, 0)}
		switch {
		case e.series < 0:
			canvas.StrokeLines(guideStyle, stroke)
		case l.form == Bars:
			canvas.FillPolygon(seriesColor(e.series), []vg.Point{at(4, -4), at(swatchWidth, -4), at(swatchWidth, 4), at(4, 4)})
		default:
			canvas.StrokeLines(draw.LineStyle{Color: seriesColor(e.series), Width: 1.4}, stroke)
			canvas.DrawGlyphNoClip(seriesGlyph(e.series), at(swatchWidth/2, 0))
		}
		canvas.FillText(style, at(swatchWidth+4, 1), e.name)
	}
}

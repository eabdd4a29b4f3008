package chart

import (
	"fmt"
	"image/color"
	"math"

	"github.com/lucasb-eyer/go-colorful"
	"gonum.org/v1/plot"
	"gonum.org/v1/plot/vg"
	"gonum.org/v1/plot/vg/draw"
)

// palette is Okabe and Ito's, whose colours stay apart under every common colour blindness. Its
// yellow, which is weak on white, comes last.
var palette = []color.RGBA{
	{0x00, 0x72, 0xb2, 0xff}, {0xe6, 0x9f, 0x00, 0xff}, {0x00, 0x9e, 0x73, 0xff}, {0xcc, 0x79, 0xa7, 0xff},
	{0x56, 0xb4, 0xe9, 0xff}, {0xd5, 0x5e, 0x00, 0xff}, {0x33, 0x33, 0x33, 0xff}, {0xf0, 0xe4, 0x42, 0xff},
}

// glyphs tell series apart in grey print. Their number is prime to the palette's, so pairs repeat late.
var glyphs = []draw.GlyphDrawer{
	draw.CircleGlyph{}, draw.BoxGlyph{}, draw.PyramidGlyph{}, draw.RingGlyph{}, draw.SquareGlyph{}, draw.TriangleGlyph{}, draw.CrossGlyph{},
}

var guideStyle = draw.LineStyle{Color: ink, Width: 0.9, Dashes: []vg.Length{3.5, 2.5}}

// seriesColor goes through the palette, and then again in paler tints.
func seriesColor(i int) color.Color {
	c, _ := colorful.MakeColor(palette[i%len(palette)])
	return c.BlendLab(colorful.Color{R: 1, G: 1, B: 1}, 1-math.Pow(0.55, float64(i/len(palette)))).Clamped()
}

func seriesGlyph(i int) draw.GlyphStyle {
	return draw.GlyphStyle{Color: seriesColor(i), Radius: 2.6, Shape: glyphs[i%len(glyphs)]}
}

// marks plots bars or lines, with their intervals and the guide.
type marks struct{ Chart }

// Plot implements plot.Plotter.
func (m marks) Plot(canvas draw.Canvas, p *plot.Plot) {
	toX, toY := p.Transforms(&canvas)
	at := func(x, y float64) vg.Point { return vg.Point{X: toX(x), Y: toY(min(max(y, p.Y.Min), p.Y.Max))} }
	for _, tick := range m.valueTicks()[1:] {
		canvas.StrokeLines(draw.LineStyle{Color: faint, Width: 0.5}, []vg.Point{at(p.X.Min, tick.Value), at(p.X.Max, tick.Value)})
	}
	for i := range m.Series {
		if m.Form == Bars {
			m.bars(canvas, at, i)
		} else {
			m.line(canvas, at, i)
		}
	}
	if m.Guide == nil {
		return
	}
	for x, v := range m.Guide.Values {
		switch next := x + 1; {
		case math.IsNaN(v):
		case m.Form == Lines && next < len(m.Guide.Values) && !math.IsNaN(m.Guide.Values[next]):
			canvas.StrokeLines(guideStyle, []vg.Point{at(float64(x), v), at(float64(next), m.Guide.Values[next])})
		case m.Form == Bars || x == 0 || math.IsNaN(m.Guide.Values[x-1]):
			canvas.StrokeLines(guideStyle, []vg.Point{at(float64(x)-0.46, v), at(float64(x)+0.46, v)})
		}
	}
}

func (m marks) bars(canvas draw.Canvas, at func(x, y float64) vg.Point, series int) {
	n := float64(len(m.Series))
	slot := min(0.8/n, 0.12*float64(len(m.Categories)))
	for category, p := range m.Series[series].Points {
		if p.N == 0 {
			continue
		}
		x, half := float64(category)+(float64(series)-(n-1)/2)*slot, 0.46*slot
		canvas.FillPolygon(seriesColor(series), []vg.Point{at(x-half, 0), at(x+half, 0), at(x+half, p.Value), at(x-half, p.Value)})
		if p.High > p.Low {
			whisker(canvas, ink, at(x, p.Low), at(x, p.High))
		}
	}
}

func (m marks) line(canvas draw.Canvas, at func(x, y float64) vg.Point, series int) {
	// Series stand a little apart so that their intervals do not hide each other.
	n := float64(len(m.Series))
	shift := (float64(series) - (n-1)/2) * min(0.4/n, 0.009*float64(len(m.Categories)))
	points, pale := m.Series[series].Points, color.NRGBAModel.Convert(seriesColor(series)).(color.NRGBA)
	pale.A = 0x80
	for category, p := range points {
		if p.N == 0 {
			continue
		}
		x, glyph := float64(category)+shift, seriesGlyph(series)
		if p.Scenes == 1 { // its interval is the whole axis, which would only hide the others
			glyph.Color = pale
		} else if p.High > p.Low {
			whisker(canvas, pale, at(x, p.Low), at(x, p.High))
		}
		if next := category + 1; next < len(points) && points[next].N > 0 {
			canvas.StrokeLines(draw.LineStyle{Color: seriesColor(series), Width: 1.4}, []vg.Point{at(x, p.Value), at(x+1, points[next].Value)})
		}
		canvas.DrawGlyphNoClip(glyph, at(x, p.Value))
	}
}

func whisker(canvas draw.Canvas, c color.Color, low, high vg.Point) {
	tip := vg.Point{X: 1.5}
	canvas.StrokeLines(draw.LineStyle{Color: c, Width: 0.7},
		[]vg.Point{low, high}, []vg.Point{low.Sub(tip), low.Add(tip)}, []vg.Point{high.Sub(tip), high.Add(tip)})
}

// cells plots a grid of fractions in one hue, so that it reads by lightness alone.
type cells struct{ Chart }

// Plot implements plot.Plotter.
func (g cells) Plot(canvas draw.Canvas, p *plot.Plot) {
	toX, toY := p.Transforms(&canvas)
	light, dark := colorful.Color{R: 0.95, G: 0.97, B: 0.99}, colorful.Color{R: 0, G: 0.27, B: 0.5}
	label := textStyle(min(8, 0.75*(toY(1)-toY(0)), 0.5*(toX(1)-toX(0))))
	label.XAlign, label.YAlign = draw.XCenter, draw.YCenter
	for row, s := range g.Series {
		for column, cell := range s.Points {
			if cell.N == 0 {
				continue
			}
			at := func(dx, dy float64) vg.Point {
				return vg.Point{X: toX(float64(column) + dx), Y: toY(float64(row) + dy)}
			}
			const h = 0.48
			canvas.FillPolygon(light.BlendLab(dark, cell.Value).Clamped(), []vg.Point{at(-h, -h), at(h, -h), at(h, h), at(-h, h)})
			if label.Color = ink; cell.Value > 0.55 {
				label.Color = color.White
			}
			if cell.Value >= 0.005 {
				canvas.FillText(label, at(0, 0), fmt.Sprintf("%.0f", 100*cell.Value))
			}
		}
	}
}

package shapes

import (
	"image"
	"image/color"
	"image/draw"

	"github.com/sightline/sightline/scene"
)

// pixelsOf returns what a figure covers.
func pixelsOf(f scene.Figure) (pixels []image.Point) {
	for y := f.Bounds().Min.Y; y < f.Bounds().Max.Y; y++ {
		for x, last := f.Span(y); x <= last; x++ {
			pixels = append(pixels, image.Pt(x, y))
		}
	}
	return pixels
}

// edgeOf returns the covered pixels that have an uncovered neighbour.
func edgeOf(f scene.Figure) (edge []image.Point) {
	for y := f.Bounds().Min.Y; y < f.Bounds().Max.Y; y++ {
		first, last := f.Span(y)
		up0, up1 := f.Span(y - 1)
		down0, down1 := f.Span(y + 1)
		for x := first; x <= last; x++ {
			if x == first || x == last || x < max(up0, down0) || x > min(up1, down1) {
				edge = append(edge, image.Pt(x, y))
			}
		}
	}
	return edge
}

// paint is the slow and obvious way to draw a scene.
func paint(s *Scene) *image.RGBA {
	picture := image.NewRGBA(image.Rect(0, 0, s.Width, s.Height))
	canvas := s.Canvas()
	draw.Draw(picture, picture.Rect, image.NewUniform(canvas.Background), image.Point{}, draw.Src)
	set := func(pixels []image.Point, c color.RGBA) {
		for _, p := range pixels {
			picture.SetRGBA(p.X, p.Y, c)
		}
	}
	for _, f := range canvas.Figures {
		if set(pixelsOf(f), f.Fill); f.Outlined {
			set(edgeOf(f), black)
		}
	}
	return picture
}

package scene

import (
	"fmt"
	"image"
	"image/color"
	"math"
)

// Subpixels is the number of Figure units in a pixel. Pixel (x, y) has its centre at
// (x*Subpixels, y*Subpixels).
const Subpixels = 4

// Canvas is a flat picture without anti-aliasing. Its coverage rules use only integers, so every
// backend paints the same pixels.
type Canvas struct {
	Background color.RGBA
	// Objects is how many things are measured: IDs run from 1 to Objects.
	Objects int
	// Figures are painted in order, later over earlier.
	Figures []Figure
}

// Figure is a disc or a convex polygon. It covers the pixels whose centres lie inside it or on its
// boundary.
type Figure struct {
	// ID is the object that the figure belongs to. An object's figures should not overlap: pixels
	// that they share count once for each in its unoccluded area.
	ID int
	// Points is a disc's centre, or a polygon's three or four corners in either order.
	Points []image.Point
	// Radius is a disc's radius.
	Radius int
	Fill   color.RGBA
	// Outlined paints black those covered pixels that have an uncovered pixel beside, above or below.
	Outlined bool
}

// Bounds returns a rectangle of pixels that holds all that the figure covers.
func (f *Figure) Bounds() image.Rectangle {
	lo, hi := f.Points[0], f.Points[0]
	for _, p := range f.Points[1:] {
		lo, hi = image.Pt(min(lo.X, p.X), min(lo.Y, p.Y)), image.Pt(max(hi.X, p.X), max(hi.Y, p.Y))
	}
	return image.Rectangle{
		Min: image.Pt(ceilDiv(lo.X-f.Radius, Subpixels), ceilDiv(lo.Y-f.Radius, Subpixels)),
		Max: image.Pt(floorDiv(hi.X+f.Radius, Subpixels)+1, floorDiv(hi.Y+f.Radius, Subpixels)+1),
	}
}

// Span returns the first and last pixel that the figure covers in row y; x0 > x1 if there is none.
func (f *Figure) Span(y int) (x0, x1 int) {
	y *= Subpixels
	if len(f.Points) == 1 {
		c := f.Points[0]
		if y < c.Y-f.Radius || y > c.Y+f.Radius {
			return 0, -1
		}
		half := int(math.Sqrt(float64(f.Radius*f.Radius - (y-c.Y)*(y-c.Y))))
		return ceilDiv(c.X-half, Subpixels), floorDiv(c.X+half, Subpixels)
	}
	x0, x1 = math.MaxInt, math.MinInt
	a := f.Points[len(f.Points)-1]
	for _, b := range f.Points {
		top, bottom := a, b
		if top.Y > bottom.Y {
			top, bottom = b, a
		}
		if rise := bottom.Y - top.Y; rise > 0 && y >= top.Y && y <= bottom.Y {
			crossing := top.X*rise + (bottom.X-top.X)*(y-top.Y)
			x0, x1 = min(x0, ceilDiv(crossing, rise*Subpixels)), max(x1, floorDiv(crossing, rise*Subpixels))
		}
		a = b
	}
	if x0 > x1 {
		return 0, -1
	}
	return x0, x1
}

// Validate reports the first thing that keeps the canvas from being painted.
func (c *Canvas) Validate() error {
	if c.Objects < 0 || c.Objects > MaxObjects || len(c.Figures) > 2*MaxObjects {
		return fmt.Errorf("a canvas holds at most %d objects and %d figures", MaxObjects, 2*MaxObjects)
	}
	for i := range c.Figures {
		f := &c.Figures[i]
		switch n := len(f.Points); {
		case f.ID < 1 || f.ID > c.Objects:
			return fmt.Errorf("figure %d has ID %d, but the canvas has %d objects", i, f.ID, c.Objects)
		case (n != 1 || f.Radius < 0) && (n < 3 || n > 4 || f.Radius != 0):
			return fmt.Errorf("figure %d needs a centre and a radius, or three or four corners", i)
		case !f.Bounds().In(image.Rect(-2*MaxSide, -2*MaxSide, 2*MaxSide, 2*MaxSide)) ||
			max(f.Bounds().Dx(), f.Bounds().Dy()) > MaxSide:
			return fmt.Errorf("figure %d is larger than the largest picture, or far outside it", i)
		}
	}
	return nil
}

// floorDiv and ceilDiv need b > 0.
func floorDiv(a, b int) int {
	if a < 0 {
		a -= b - 1
	}
	return a / b
}

func ceilDiv(a, b int) int { return -floorDiv(-a, b) }

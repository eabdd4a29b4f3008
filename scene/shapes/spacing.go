package shapes

import (
	"image"
	"math"

	"github.com/sightline/sightline/scene"
)

// All figures are convex, so two are apart if some axis separates them. Trying only a few axes may
// refuse a placement that would just have fitted, but never lets a close one through.

// axes are spread evenly over a half turn, and include the normals of every shape's sides.
var axes = [...]image.Point{
	{1, 0}, {0, 1}, {1, 1}, {1, -1}, {7, 4}, {7, -4}, {4, 7}, {4, -7}, {4, 1}, {4, -1}, {1, 4}, {1, -4},
}

// shadow is the range that a set of pixels takes up on each of the axes.
type shadow [len(axes)]struct{ lo, hi int }

// shadowOf returns the shadow of a figure's pixels, grown by half of a distance in pixels. Figures
// whose shadows miss each other have no two pixels closer than that distance.
func shadowOf(f scene.Figure, distance int) *shadow {
	var s shadow
	bounds := f.Bounds()
	for y := bounds.Min.Y; y < bounds.Max.Y; y++ {
		x0, x1 := f.Span(y)
		for i, axis := range axes {
			s[i].lo = min(s[i].lo, dot(axis, image.Pt(x0, y)))
			s[i].hi = max(s[i].hi, dot(axis, image.Pt(x1, y)))
		}
	}
	for i, axis := range axes {
		room := int(math.Ceil(float64(distance) * norm(axis)))
		s[i].lo -= room / 2
		s[i].hi += room - room/2
	}
	return &s
}

// misses reports whether s is clear of other, when that is moved by an offset.
func (s *shadow) misses(other *shadow, offset image.Point) bool {
	for i := range axes {
		if d := dot(axes[i], offset); other[i].lo+d >= s[i].hi || other[i].hi+d <= s[i].lo {
			return true
		}
	}
	return false
}

// apart reports whether two figures are more than a distance apart, in figure units.
func apart(a, b *scene.Figure, distance int) bool {
	return outside(a, b, distance) || outside(b, a, distance)
}

// outside reports whether the normal of one of a's sides separates a from b.
func outside(a, b *scene.Figure, distance int) bool {
	from := a.Points[len(a.Points)-1]
	for _, to := range a.Points {
		normal := image.Pt(from.Y-to.Y, to.X-from.X)
		aLo, aHi := project(a.Points, normal)
		bLo, bHi := project(b.Points, normal)
		if gap := max(bLo-aHi, aLo-bHi); float64(gap) > float64(distance+a.Radius+b.Radius)*norm(normal) {
			return true
		}
		from = to
	}
	return false
}

func project(points []image.Point, axis image.Point) (lo, hi int) {
	lo, hi = math.MaxInt, math.MinInt
	for _, p := range points {
		lo, hi = min(lo, dot(p, axis)), max(hi, dot(p, axis))
	}
	return lo, hi
}

func dot(a, b image.Point) int { return a.X*b.X + a.Y*b.Y }

func norm(v image.Point) float64 { return math.Sqrt(float64(dot(v, v))) }

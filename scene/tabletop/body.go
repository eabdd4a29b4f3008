package tabletop

import (
	"math"

	"github.com/sightline/sightline/scene"
)

// body is an upright convex solid that rays from above can be tested against. A model counts as
// its bounding box.
type body struct {
	solid            scene.Shape
	center, half     scene.Vec3
	sin, cos, radius float64
}

func newBody(solid scene.Shape, center, size scene.Vec3, yaw float64) body {
	b := body{solid: solid, center: center, half: size.Mul(0.5), radius: size.Len() / 2}
	b.sin, b.cos = math.Sincos(yaw * math.Pi / 180)
	switch solid {
	case scene.Sphere:
		b.radius = b.half[0]
	case scene.Cone, scene.Cylinder:
		b.radius = math.Hypot(b.half[0], b.half[2])
	default:
	}
	return b
}

// mayOverlap reports whether the bounding spheres of two bodies overlap as the eye sees them.
func (b *body) mayOverlap(other *body, eye scene.Vec3) bool {
	p, q := b.center.Sub(eye), other.center.Sub(eye)
	const slack = 1.1 // for a sphere so near that its angle is more than its radius over its distance
	return p.Normalize().Sub(q.Normalize()).Len() < slack*(b.radius/p.Len()+other.radius/q.Len())
}

// enter returns the t at which origin + t*ray enters the body.
func (b *body) enter(origin, ray scene.Vec3) (t float64, ok bool) {
	o, d := b.local(origin[0]-b.center[0], origin[1]-b.center[1], origin[2]-b.center[2]), b.local(ray[0], ray[1], ray[2])
	s := span{0, math.Inf(1)}.slab(o.z, d.z)
	flatDD, flatOD, flatOO := d.x*d.x+d.y*d.y, o.x*d.x+o.y*d.y, o.x*o.x+o.y*o.y
	switch b.solid {
	case scene.Sphere:
		s = s.quadric(flatDD+d.z*d.z, flatOD+o.z*d.z, flatOO+o.z*o.z-1)
	case scene.Cylinder:
		s = s.quadric(flatDD, flatOD, flatOO-1)
	case scene.Cone:
		radius, growth := (1-o.z)/2, -d.z/2
		s = s.quadric(flatDD-growth*growth, flatOD-radius*growth, flatOO-radius*radius)
	default:
		s = s.slab(o.x, d.x).slab(o.y, d.y)
	}
	return s.from, s.from < s.to
}

// xyz is a vector that, unlike an array, stays in registers.
type xyz struct{ x, y, z float64 }

// local maps a vector to the frame in which the body reaches from -1 to 1.
func (b *body) local(x, y, z float64) xyz {
	return xyz{(b.cos*x + b.sin*y) / b.half[0], (b.cos*y - b.sin*x) / b.half[1], z / b.half[2]}
}

// span is a stretch of a ray. It is empty unless from < to.
type span struct{ from, to float64 }

// slab keeps the part where -1 <= o + t*d <= 1.
func (s span) slab(o, d float64) span {
	// Comparisons are several times faster here than min and max, which look out for NaN.
	enter, leave := (-1-o)/d, (1-o)/d
	if enter > leave {
		enter, leave = leave, enter
	}
	if enter > s.from {
		s.from = enter
	}
	if leave < s.to {
		s.to = leave
	}
	return s
}

// quadric keeps the part where a*t*t + 2*b*t + c <= 0. A negative a is a ray that comes down on a
// cone more steeply than its side, and stays inside from the second root on.
func (s span) quadric(a, b, c float64) span {
	discriminant := b*b - a*c
	if discriminant < 0 {
		return span{}
	}
	root := math.Sqrt(discriminant)
	s.from = max(s.from, (-b-root)/a)
	if a > 0 {
		s.to = min(s.to, (-b+root)/a)
	}
	return s
}

// Package tessellate makes triangles of the exact shapes, and of other smooth surfaces.
package tessellate

import (
	"math"
	"slices"

	"github.com/sightline/sightline/scene"
)

// A straight outline that strays by a hair can lose a whole row of pixels, so such shapes are cut
// finer than a sphere.
const (
	// sphereSides and sides are how many edges stand for a circle. The first stray by 0.03% of its radius.
	sphereSides, sides = 128, 384
	// bends is how many strips stand for a rounded edge.
	bends = 16
	// slight is the rounding, as a share of a box's longest side, below which few strips will do.
	slight = 0.02
)

// Vertex is a point of a surface, with its outward unit normal.
type Vertex struct {
	Position, Normal scene.Vec3
}

// Shape returns the surface of an exact shape of that extent, centred on the origin.
func Shape(shape scene.Shape, size scene.Vec3, rounding float64) scene.Part {
	radius, top := size[0]/2, size[2]/2
	floor, roof := Vertex{scene.Vec3{0, 0, -top}, scene.Vec3{0, 0, -1}}, Vertex{scene.Vec3{0, 0, top}, scene.Vec3{0, 0, 1}}
	switch shape {
	case scene.Sphere:
		return Lathe(Arc(0, 0, radius, -90, 90, sphereSides/2), sphereSides)
	case scene.Cone:
		rim, slope := scene.Vec3{radius, 0, -top}, scene.Vec3{size[2], 0, radius}.Normalize()
		profile := []Vertex{floor, {rim, floor.Normal}}
		// One strip of triangles up to the apex would shade in streaks.
		for _, share := range []float64{1, 1. / 2, 1. / 4, 1. / 8, 1. / 32, 0} {
			profile = append(profile, Vertex{roof.Position.Add(rim.Sub(roof.Position).Mul(share)), slope})
		}
		return Lathe(profile, sides)
	case scene.Cylinder:
		lower, upper := edges(radius-rounding, top-rounding, rounding, bends)
		return Lathe(slices.Concat([]Vertex{floor}, lower, upper, []Vertex{roof}), sides)
	default:
		return box(size.Mul(0.5), rounding, floor, roof)
	}
}

// edges returns the profiles of a lower and an upper edge, rounded about (x, 0, -z) and (x, 0, z).
func edges(x, z, rounding float64, steps int) (lower, upper []Vertex) {
	if rounding == 0 {
		steps = 1
	}
	return Arc(x, -z, rounding, -90, 0, steps), Arc(x, z, rounding, 0, 90, steps)
}

// box turns the profile of the edges a quarter round at each of the four upright corners.
func box(half scene.Vec3, rounding float64, floor, roof Vertex) scene.Part {
	steps, perCorner := bends, sides/4+1
	if rounding == 0 {
		perCorner = 2
	} else if rounding < 2*slight*slices.Max(half[:]) {
		steps, perCorner = bends/2, bends/2+1
	}
	lower, upper := edges(0, half[2]-rounding, rounding, steps)
	profile := slices.Concat([]Vertex{floor}, lower, upper, []Vertex{roof})
	return Grid(len(profile), 4*perCorner, func(row, column int) Vertex {
		corner, step := column/perCorner, column%perCorner
		v := turn(profile[row], 90*(float64(corner)+float64(step)/float64(perCorner-1)))
		if row > 0 && row < len(profile)-1 {
			sin, cos := sincos(45 + 90*float64(corner))
			v.Position[0] += math.Copysign(half[0]-rounding, cos)
			v.Position[1] += math.Copysign(half[1]-rounding, sin)
		}
		return v
	})
}

// Arc returns a profile along the circle about (x, 0, z), between two angles in degrees above +x.
// Its normals point away from the centre if the angle rises, and towards it if it falls.
func Arc(x, z, radius, from, to float64, steps int) []Vertex {
	profile := make([]Vertex, steps+1)
	for i := range profile {
		sin, cos := sincos(from + (to-from)*float64(i)/float64(steps))
		profile[i] = Vertex{scene.Vec3{x + radius*cos, 0, z + radius*sin}, scene.Vec3{cos, 0, sin}.Mul(math.Copysign(1, to-from))}
	}
	return profile
}

// Lathe turns a profile in the plane y = 0 about the z axis. The profile runs upwards where the
// surface faces away from the axis.
func Lathe(profile []Vertex, steps int) scene.Part {
	return Grid(len(profile), steps, func(row, column int) Vertex {
		return turn(profile[row], 360*float64(column)/float64(steps))
	})
}

// Grid joins rings of vertices into a tube. Seen from outside, columns run right and rows up.
// Triangles without area are left out, so a ring may shrink to a point or repeat for a sharp edge.
func Grid(rows, columns int, at func(row, column int) Vertex) scene.Part {
	var part scene.Part
	for i := range rows * columns {
		v := at(i/columns, i%columns)
		part.Positions, part.Normals = append(part.Positions, narrow(v.Position)), append(part.Normals, narrow(v.Normal))
	}
	for i := range (rows - 1) * columns {
		a, b, above := uint32(i), uint32(i-i%columns+(i+1)%columns), uint32(columns)
		for _, t := range [][3]uint32{{a, b, b + above}, {a, b + above, a + above}} {
			if p, q, r := part.Positions[t[0]], part.Positions[t[1]], part.Positions[t[2]]; p != q && q != r && r != p {
				part.Triangles = append(part.Triangles, t)
			}
		}
	}
	return part
}

func turn(v Vertex, degrees float64) Vertex {
	sin, cos := sincos(degrees)
	p, n := v.Position, v.Normal
	return Vertex{scene.Vec3{p[0] * cos, p[0] * sin, p[2]}, scene.Vec3{n[0] * cos, n[0] * sin, n[2]}}
}

// sincos is exact at right angles, so that vertices that should coincide do.
func sincos(degrees float64) (sin, cos float64) {
	sin, cos = math.Sincos(degrees * math.Pi / 180)
	if math.Mod(degrees, 90) == 0 {
		return math.Round(sin), math.Round(cos)
	}
	return sin, cos
}

func narrow(v scene.Vec3) [3]float32 { return [3]float32{float32(v[0]), float32(v[1]), float32(v[2])} }

package tessellate

import (
	"math"
	"testing"

	"github.com/sightline/sightline/scene"
)

func TestShapesAreClosedAndHaveTheirVolume(t *testing.T) {
	const pi = math.Pi
	for _, c := range []struct {
		name             string
		shape            scene.Shape
		size             scene.Vec3
		rounding, volume float64
	}{
		{"sphere", scene.Sphere, scene.Vec3{2, 2, 2}, 0, 4 * pi / 3},
		{"cone", scene.Cone, scene.Vec3{2, 2, 3}, 0, pi},
		{"cylinder", scene.Cylinder, scene.Vec3{2, 2, 3}, 0, 3 * pi},
		{"capsule", scene.Cylinder, scene.Vec3{2, 2, 3}, 1, pi + 4*pi/3},
		{"box", scene.Box, scene.Vec3{1, 2, 3}, 0, 6},
		{"rounded box", scene.Box, scene.Vec3{1.5, 2.5, 3.5}, 0.25, 6 + 22*0.25 + 6*pi/16 + 4*pi/3/64},
	} {
		part := Shape(c.shape, c.size, c.rounding)
		volume, edges := 0.0, map[[2]scene.Vec3]int{}
		for _, triangle := range part.Triangles {
			a, b, d := widen(part.Positions[triangle[0]]), widen(part.Positions[triangle[1]]), widen(part.Positions[triangle[2]])
			volume += a.Dot(b.Cross(d)) / 6
			for _, edge := range [][2]scene.Vec3{{a, b}, {b, d}, {d, a}} {
				edges[edge]++
			}
			for _, vertex := range triangle {
				if facing := b.Sub(a).Cross(d.Sub(a)).Normalize().Dot(widen(part.Normals[vertex])); !(facing > 0.99) {
					t.Fatalf("%s: a normal at %v has a cosine of %g with its face", c.name, a, facing)
				}
			}
		}
		for edge, uses := range edges {
			if uses != 1 || edges[[2]scene.Vec3{edge[1], edge[0]}] != 1 {
				t.Fatalf("%s is open at %v", c.name, edge)
			}
		}
		if math.Abs(volume/c.volume-1) > 0.003 {
			t.Errorf("%s has a volume of %g, want %g", c.name, volume, c.volume)
		}
	}
}

func widen(v [3]float32) scene.Vec3 { return scene.Vec3{float64(v[0]), float64(v[1]), float64(v[2])} }

package cpu

import (
	"testing"

	"pgregory.net/rapid"

	"github.com/sightline/sightline/gpu/frame"
	"github.com/sightline/sightline/gpu/internal/stage"
	"github.com/sightline/sightline/internal/rng"
	"github.com/sightline/sightline/scene"
)

func TestBVHAgreesWithBruteForce(t *testing.T) {
	rapid.Check(t, func(t *rapid.T) {
		r := rng.New(rapid.Int64().Draw(t, "seed"), 0, "soup")
		size, flat := rapid.Float32Range(0.01, 2).Draw(t, "size"), rapid.Bool().Draw(t, "flat")
		point := func() vec3 { return v3(r.Float32(), r.Float32(), r.Float32()).Scale(2).Sub(splat(1)) }
		var soup scene.Part
		for i := range uint32(rapid.IntRange(1, 400).Draw(t, "triangles")) {
			at := point()
			for range 3 {
				p := at.Add(point().Scale(size))
				soup.Positions = append(soup.Positions, [3]float32{p.X, p.Y, pick(flat, 0, p.Z)})
			}
			// Some triangles repeat the first, which no plane can split from it.
			soup.Triangles = append(soup.Triangles, [3]uint32{3 * i, 3*i + 1, 3*i + 2}, [3]uint32{0, 1, 2})
		}
		world := scene.World{Objects: []scene.Object{{Shape: scene.Model, Size: scene.Vec3{1, 1, 1}, Mesh: &scene.Mesh{Parts: []scene.Part{soup}}}}}
		var st stage.Stage
		if err := st.Set(frame.Job{World: &world, Camera: scene.Camera{FOV: 90}, Width: 1, Height: 1}); err != nil {
			t.Fatal(err)
		}
		m := st.Meshes[0]
		for k := range 60 {
			origin := point().Scale(1.5)
			ray := newMeshRay(origin, []vec3{point().Scale(0.5).Sub(origin), v3(0, 0, -origin.Z)}[k%2])
			want := float32(miss)
			for i := range m.Triangles {
				want = min(want, ray.triangleHit(m, int32(i), false))
			}
			if got, _ := ray.walk(m, miss, false); got != want {
				t.Fatalf("the BVH finds %g, brute force %g", got, want)
			}
			if _, triangle := ray.walk(m, miss, true); (triangle >= 0) != (want < miss) {
				t.Fatalf("a shadow ray finds triangle %d, brute force %g", triangle, want)
			}
		}
	})
}

package gpu_test

import (
	"math"
	"testing"

	"github.com/sightline/sightline/gpu"
	"github.com/sightline/sightline/gpu/frame"
	"github.com/sightline/sightline/internal/testenv"
	"github.com/sightline/sightline/scene"
)

func near(t *testing.T, what string, got, want, tolerance float64) {
	t.Helper()
	if !(math.Abs(got-want) <= tolerance) {
		t.Errorf("%s is %g, want %g within %g", what, got, want, tolerance)
	}
}

func TestSphereAreaDepthAndNormals(t *testing.T) {
	testenv.EachBackend(t, func(t *testing.T, renderer gpu.Renderer) {
		center := vec{5, 0, 5}
		job := ahead(solid(scene.Sphere, center, vec{6}))
		job.Height, job.Want = 200, frame.IDs|frame.Depth|frame.Normals
		f := render(t, renderer, job)
		// The tangent cone has a half-angle of asin(3/5), so the disc has a radius of 75 pixels.
		near(t, "area", float64(f.Objects[0].Pixels), math.Pi*75*75, 30)
		if m := f.Objects[0]; m.Box != [4]int{25, 25, 174, 174} || m.Centroid != [2]float64{99.5, 99.5} || m.Truncated {
			t.Errorf("measurement is %+v", m)
		}
		for i, id := range f.IDs {
			ray := vec{1, (99.5 - float64(i%200)) / 100, (99.5 - float64(i/200)) / 100}
			p := job.Camera.Position.Add(ray.Mul(float64(f.Depth[i])))
			normal := vec{float64(f.Normals[3*i]), float64(f.Normals[3*i+1]), float64(f.Normals[3*i+2])}
			switch {
			case id == 1:
				near(t, "distance from the centre", p.Sub(center).Len(), 3, 1e-4)
				near(t, "error of the normal", normal.Sub(p.Sub(center).Mul(1.0/3)).Len(), 0, 1e-4)
			case ray[2] < -0.051:
				near(t, "height of the ground", p[2], 0, 1e-4)
			case !math.IsInf(float64(f.Depth[i]), 1) || normal != vec{}:
				t.Errorf("sky has depth %g and normal %v", f.Depth[i], normal)
			}
			if t.Failed() {
				return
			}
		}
	})
}

// From far away a silhouette's area is known in closed form.
func TestSilhouetteAreas(t *testing.T) {
	const corners = 4 - math.Pi // what rounding with radius 1 takes from a rectangle
	testenv.EachBackend(t, func(t *testing.T, renderer gpu.Renderer) {
		for name, c := range map[string]struct {
			shape          scene.Shape
			rotation       vec
			rounding, area float64
		}{
			"cube on its corner": {scene.Box, vec{45, 0, math.Atan(math.Sqrt2) * 180 / math.Pi}, 0, math.Sqrt(3)},
			"rounded cube":       {scene.Box, vec{17, 0, 0}, 0.3, 1 - corners*0.09},
			"cone":               {scene.Cone, vec{17, 0, 0}, 0, 0.5},
			"cone from its apex": {scene.Cone, vec{0, -90, 0}, 0, math.Pi / 4},
			"cone from its base": {scene.Cone, vec{0, 90, 0}, 0, math.Pi / 4},
			"leaning cylinder":   {scene.Cylinder, vec{0, 30, 0}, 0, math.Sqrt(3)/2 + math.Pi/8},
			"rounded cylinder":   {scene.Cylinder, vec{17, 0, 0}, 0.3, 1 - corners*0.09},
		} {
			o := solid(c.shape, vec{400, 0, 5}, vec{1, 1, 1})
			o.Rotation, o.Rounding = c.rotation, c.rounding
			job := ahead(o)
			job.Width, job.Height, job.Camera.FOV = 400, 400, 2*math.Atan(1.0/400)*180/math.Pi
			near(t, name, float64(render(t, renderer, job).Objects[0].Pixels)/(200*200), c.area, 0.005*c.area)
		}
	})
}

// panel faces the camera of ahead, and covers the pixels from (x0, y0) to (x1, y1) exactly.
func panel(depth float64, x0, y0, x1, y1 int) scene.Object {
	k := depth / 100
	center := vec{depth, (99.5 - float64(x0+x1)/2) * k, 5 + (74.5-float64(y0+y1)/2)*k}
	return solid(scene.Box, center, vec{1e-3, float64(x1-x0+1) * k, float64(y1-y0+1) * k})
}

func TestVisibilityOfBoxes(t *testing.T) {
	testenv.EachBackend(t, func(t *testing.T, renderer gpu.Renderer) {
		job := ahead(
			panel(4, 20, 20, 59, 39), // half hidden by the next
			panel(2, 40, 10, 79, 49),
			panel(3, 180, 60, 219, 69), // half out of frame
			panel(5, 50, 25, 69, 34),   // wholly hidden
			solid(scene.Box, vec{-3, 0, 5}, vec{2, 2, 2}),
			panel(4, 100, 100, 119, 119), // half hidden by the fixture
		)
		job.World.Fixtures = []scene.Object{panel(3, 90, 110, 129, 129)}
		f := render(t, renderer, job)
		for i, want := range []frame.Measurement{
			{Pixels: 400, Unoccluded: 800, Box: [4]int{20, 20, 39, 39}, Centroid: [2]float64{29.5, 29.5}},
			{Pixels: 1600, Unoccluded: 1600, Box: [4]int{40, 10, 79, 49}, Centroid: [2]float64{59.5, 29.5}},
			{Pixels: 200, Unoccluded: 200, Truncated: true, Box: [4]int{180, 60, 199, 69}, Centroid: [2]float64{189.5, 64.5}},
			{Unoccluded: 200},
			{},
			{Pixels: 200, Unoccluded: 400, Box: [4]int{100, 100, 119, 109}, Centroid: [2]float64{109.5, 104.5}},
		} {
			if f.Objects[i] != want {
				t.Errorf("object %d is %+v, want %+v", i, f.Objects[i], want)
			}
		}
		if id := f.IDs[115*200+110]; id != 0 {
			t.Errorf("the fixture has ID %d", id)
		}
		// The ground ends 100 m away, 5 rows below the horizon. The last object and the fixture hide some.
		if want := 70*200 - 200 - 800; f.Ground.Pixels != want {
			t.Errorf("the ground has %d pixels, want %d", f.Ground.Pixels, want)
		}
	})
}

func TestShapesAroundAndBesideTheCamera(t *testing.T) {
	testenv.EachBackend(t, func(t *testing.T, renderer gpu.Renderer) {
		for shape := range scene.Model {
			m := render(t, renderer, ahead(solid(shape, vec{0.1, 0, 5.2}, vec{2, 2, 2}))).Objects[0]
			if m.Pixels != 200*150 || !m.Truncated {
				t.Errorf("shape %d around the camera: %+v", shape, m)
			}
		}
		// A wall 1 m to the left runs from behind the camera to 2 m ahead, which is column 49.5.
		m := render(t, renderer, ahead(solid(scene.Box, vec{-1, 1.5, 5}, vec{6, 1, 8}))).Objects[0]
		if m.Pixels != 50*150 || m.Box != [4]int{0, 0, 49, 149} {
			t.Errorf("wall beside the camera: %+v", m)
		}
	})
}

func TestEveryObjectKeepsItsID(t *testing.T) {
	testenv.EachBackend(t, func(t *testing.T, renderer gpu.Renderer) {
		for _, count := range []int{300, scene.MaxObjects} {
			job := ahead()
			job.Draft = count > 300
			for i := range count {
				job.World.Objects = append(job.World.Objects, panel(4, i%64*3, i/64*2, i%64*3+1, i/64*2))
			}
			f := render(t, renderer, job)
			for i, m := range f.Objects {
				if id := f.IDs[i/64*2*200+i%64*3]; int(id) != i+1 || m.Pixels != 2 {
					t.Fatalf("object %d of %d has ID %d and %d pixels", i, count, id, m.Pixels)
				}
			}
		}
	})
}

func TestIDsAreNeverBlended(t *testing.T) {
	testenv.EachBackend(t, func(t *testing.T, renderer gpu.Renderer) {
		f := render(t, renderer, ahead(
			solid(scene.Sphere, vec{4, 0.5, 5}, vec{2}), solid(scene.Sphere, vec{-9, 0, 5}, vec{1}), solid(scene.Cone, vec{4, -0.3, 5}, vec{2, 2, 2})))
		touching := 0
		for i, id := range f.IDs[1:] {
			if id == 2 {
				t.Fatalf("pixel %d has ID 2", i+1)
			}
			if id == 3 && f.IDs[i] == 1 {
				touching++
			}
		}
		if touching < 10 {
			t.Errorf("objects 1 and 3 touch in only %d rows", touching)
		}
	})
}

func TestMeshesLeakNoPixels(t *testing.T) {
	testenv.EachBackend(t, func(t *testing.T, renderer gpu.Renderer) {
		// The grid's corners and edges fall on pixel centres, where rounding decides.
		var grid scene.Part
		for i := range 41 * 41 {
			grid.Positions = append(grid.Positions, [3]float32{0, float32(i % 41), float32(i / 41)})
			if k := uint32(i); i%41 < 40 && i/41 < 40 {
				grid.Triangles = append(grid.Triangles, [3]uint32{k, k + 1, k + 42}, [3]uint32{k, k + 42, k + 41})
			}
		}
		wall := solid(scene.Model, vec{1, 0.005, 5.005}, vec{0, 2.4, 2.4})
		wall.Mesh = &scene.Mesh{Parts: []scene.Part{grid}}
		// From inside its tube, a ring is all that there is to see.
		tube := solid(scene.Model, vec{0, 7, 5}, vec{20, 20, 6})
		tube.Mesh = ring(60)
		for _, o := range []scene.Object{wall, tube} {
			job := ahead(o)
			job.Draft = true
			if m := render(t, renderer, job).Objects[0]; m.Pixels != 200*150 {
				t.Errorf("%d pixels leak", 200*150-m.Pixels)
			}
		}
	})
}

func TestOneSidedTrianglesShowOnlyTheirFront(t *testing.T) {
	testenv.EachBackend(t, func(t *testing.T, renderer gpu.Renderer) {
		visible := func(oneSided bool, yaw float64) bool {
			// Its front faces -x, which is towards the camera.
			part := scene.Part{Positions: [][3]float32{{0, 0, 0}, {0, 0, 1}, {0, 1, 0}}, Triangles: [][3]uint32{{0, 1, 2}}, OneSided: oneSided}
			o := solid(scene.Model, vec{3, 0, 5}, vec{0, 1, 1})
			o.Mesh, o.Rotation = &scene.Mesh{Parts: []scene.Part{part}}, vec{0, 0, yaw}
			job := ahead(o)
			job.Draft = true
			return render(t, renderer, job).Objects[0].Pixels > 0
		}
		if !visible(true, 0) || visible(true, 180) || !visible(false, 180) {
			t.Errorf("front %t, back %t, back of a two-sided triangle %t", visible(true, 0), visible(true, 180), visible(false, 180))
		}
	})
}

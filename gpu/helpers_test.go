package gpu_test

import (
	"image"
	"image/color"
	"math/rand/v2"
	"os"
	"testing"

	"github.com/sightline/sightline/gpu"
	"github.com/sightline/sightline/gpu/frame"
	"github.com/sightline/sightline/internal/tessellate"
	"github.com/sightline/sightline/scene"
)

func TestMain(m *testing.M) {
	if err := os.Setenv("SIGHTLINE_GL_DEBUG", "1"); err != nil {
		panic(err)
	}
	m.Run()
}

type vec = scene.Vec3

var palette = []scene.RGB{
	{0.9, 0.08, 0.08}, {0.114, 0.412, 0.078}, {0.165, 0.294, 0.843}, {1, 0.933, 0.2},
	{0.506, 0.149, 0.753}, {0.213, 0.122, 0.041}, {0.005, 0.005, 0.005}, {0.75, 0.2, 0.05},
}

func solid(shape scene.Shape, center, size vec) scene.Object {
	return scene.Object{Shape: shape, Center: center, Size: size, Material: scene.Material{Color: palette[0], Roughness: 0.8}}
}

func outdoors(objects ...scene.Object) *scene.World {
	w := scene.Daylight()
	w.Objects = objects
	return &w
}

// ahead looks along +x from 5 m above the origin. Its focal length is 100 pixels.
func ahead(objects ...scene.Object) frame.Job {
	return frame.Job{
		World: outdoors(objects...), Camera: scene.Camera{Position: vec{0, 0, 5}, FOV: 90},
		Width: 200, Height: 150, Want: frame.IDs,
	}
}

func render(t testing.TB, renderer gpu.Renderer, job frame.Job) *frame.Frame {
	t.Helper()
	f := new(frame.Frame)
	if err := renderer.Render(job, f); err != nil {
		t.Fatal(err)
	}
	return f
}

// field has every shape in rubber and in metal.
func field() frame.Job {
	w := outdoors()
	for i, c := range palette {
		o := solid(scene.Shape((i+i/4)%4), vec{float64(i/4) * 1.8, float64(i%4)*1.5 - 2.25, 0.5}, vec{1, 1, 1})
		o.Material.Color, o.Rounding = c, []float64{0, 0.03, 0, 0.075}[o.Shape]
		if i < 4 {
			o.Material.Metallic, o.Material.Roughness = 1, 0.2
		}
		w.Objects = append(w.Objects, o)
	}
	return frame.Job{World: w, Camera: scene.LookAt(vec{-4, 0.6, 2}, vec{0, 0, 0.7}, 80), Width: 240, Height: 150, Want: frame.IDs}
}

// room has every pattern, turned shapes, a lamp and a table.
func room() frame.Job {
	fixture := func(center, size vec, pattern scene.Pattern, scale float64, c scene.RGB) scene.Object {
		o := solid(scene.Box, center, size)
		o.Material = scene.Material{Color: c, Accent: c.Mul(0.55), Pattern: pattern, Scale: scale, Roughness: 0.6}
		return o
	}
	w := &scene.World{
		Ambient: scene.Ambient{Above: vec{0.45, 0.45, 0.45}, Below: vec{0.35, 0.35, 0.35}},
		Lights: []scene.Light{
			{Direction: vec{-1, 0.2, 0.3}, Color: vec{0.3, 0.3, 0.3}, NoShadow: true},
			{Position: vec{-0.5, 0.3, 2.4}, Color: vec{3, 2.9, 2.7}, Radius: 0.25},
		},
		Fixtures: []scene.Object{
			fixture(vec{0, 0, -0.1}, vec{6, 6, 0.2}, scene.Planks, 0.2, vec{0.5, 0.3, 0.15}),
			fixture(vec{1.6, 0, 1.5}, vec{0.2, 6, 3}, scene.Plaster, 0.4, vec{0.8, 0.75, 0.6}),
			fixture(vec{0, 1.6, 1.5}, vec{6, 0.2, 3}, scene.Tile, 0.3, vec{0.5, 0.7, 0.75}),
			fixture(vec{0, 0, 0.72}, vec{0.9, 1.4, 0.05}, scene.Wood, 0.04, vec{0.6, 0.4, 0.2}),
			fixture(vec{0, 0, 0.35}, vec{0.1, 0.1, 0.7}, scene.Plain, 0, vec{0.1, 0.1, 0.1}),
		},
	}
	for i := range 4 {
		o := solid(scene.Shape(i), vec{-0.3, float64(i)*0.35 - 0.5, []float64{0.9, 0.2}[i%2]}, vec{0.3, 0.3, 0.3})
		o.Material.Color, o.Rotation = palette[i], vec{20 * float64(i), 0, 30}
		w.Objects = append(w.Objects, o)
	}
	return frame.Job{
		World: w, Camera: scene.LookAt(vec{-2.4, -1, 1.4}, vec{0, 0, 0.5}, 65), Width: 240, Height: 150,
		Want: frame.IDs | frame.Depth | frame.Normals | frame.Contrast,
	}
}

func ring(steps int) *scene.Mesh {
	part := tessellate.Lathe(tessellate.Arc(0.7, 0, 0.3, -180, 180, steps), steps)
	part.Material = scene.Material{Color: vec{1, 1, 1}, Roughness: 0.5}
	return &scene.Mesh{Parts: []scene.Part{part}}
}

// models has a textured ring, and a tinted metal one, with a sphere between them.
func models() frame.Job {
	mesh, checks := ring(16), image.NewNRGBA(image.Rect(0, 0, 6, 4))
	for i := range 24 {
		checks.SetNRGBA(i%6, i/6, []color.NRGBA{{R: 250, G: 200, A: 255}, {B: 200, A: 255}}[(i+i/6)%2])
	}
	part := &mesh.Parts[0]
	part.Texture, part.UVs = &scene.Texture{Image: checks, WrapU: scene.Mirror}, nil
	for _, p := range part.Positions {
		part.UVs = append(part.UVs, [2]float32{p[0], p[1]})
	}
	plain, metal := solid(scene.Model, vec{0, -1.2, 0.3}, vec{2, 2, 0.6}), solid(scene.Model, vec{0.4, 1.2, 0.8}, vec{1.6, 1.6, 0.4})
	plain.Mesh, metal.Mesh, metal.Tinted, metal.Rotation = mesh, ring(12), true, vec{90, 0, 60}
	metal.Material = scene.Material{Color: palette[2], Roughness: 0.2, Metallic: 1}
	job := field()
	job.World = outdoors(plain, metal, solid(scene.Sphere, vec{0, -1.2, 0.9}, vec{0.8}))
	return job
}

// figures is a random canvas, with figures that overlap, leave the frame, or have no area.
func figures(r *rand.Rand) frame.Job {
	canvas := &scene.Canvas{Background: color.RGBA{255, 255, 255, 255}, Objects: 12}
	for id := 1; id <= canvas.Objects; id++ {
		at := image.Pt(r.IntN(500)-40, r.IntN(400)-40)
		near := func() image.Point { return image.Pt(r.IntN(200)-100, r.IntN(200)-100) }
		f := scene.Figure{ID: id, Fill: color.RGBA{uint8(r.Uint32()), uint8(r.Uint32()), uint8(r.Uint32()), 255}, Outlined: r.IntN(2) == 0}
		switch u, v := near(), near(); r.IntN(4) {
		case 0:
			f.Points, f.Radius = []image.Point{at}, r.IntN(100)
		case 1:
			f.Points = []image.Point{at, at.Add(u), at.Add(v)}
		case 2:
			f.Points = []image.Point{at, at.Add(u), at.Add(u).Add(v), at.Add(v)}
		default:
			at, u = at.Div(4).Mul(4), u.Div(50).Mul(4)
			f.Points = []image.Point{at, at.Add(u), at.Add(u.Mul(9))}
		}
		canvas.Figures = append(canvas.Figures, f)
	}
	return frame.Job{Canvas: canvas, Width: 101, Height: 83, Want: frame.IDs}
}

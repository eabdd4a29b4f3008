package tabletop

import (
	"fmt"
	"os"
	"testing"

	"github.com/sightline/sightline/annotate"
	"github.com/sightline/sightline/gpu"
	"github.com/sightline/sightline/gpu/frame"
	"github.com/sightline/sightline/gpu/golden"
	"github.com/sightline/sightline/scene"
	"github.com/sightline/sightline/scene/tabletop"
)

func open(t *testing.T, backend gpu.Backend) gpu.Renderer {
	t.Helper()
	renderer, err := gpu.Open(gpu.Options{Backend: backend})
	if err != nil && backend == gpu.GL && os.Getenv("SIGHTLINE_REQUIRE_GL") == "" {
		t.Skip(err)
	} else if err != nil {
		t.Fatal(err)
	}
	t.Cleanup(func() { _ = renderer.Close() })
	return renderer
}

func render(t *testing.T, renderer gpu.Renderer, job frame.Job) *frame.Frame {
	t.Helper()
	var f frame.Frame
	job.Want = frame.IDs | frame.Contrast
	if err := renderer.Render(job, &f); err != nil {
		t.Fatal(err)
	}
	return &f
}

// room returns a default scene, and the job of its first view at a width.
func room(t *testing.T, index, width int) (*tabletop.Scene, frame.Job) {
	t.Helper()
	s, err := tabletop.Sample(tabletop.DefaultSettings(), 0, index, 0)
	if err != nil {
		t.Fatal(err)
	}
	world, err := s.World()
	if err != nil {
		t.Fatal(err)
	}
	return s, frame.Job{World: world, Camera: s.Cameras()[0], Width: width, Height: width * 9 / 16}
}

func TestGoldenRooms(t *testing.T) {
	for _, backend := range []gpu.Backend{gpu.CPU, gpu.GL} {
		t.Run(string(backend), func(t *testing.T) {
			renderer := open(t, backend)
			for _, index := range []int{4, 10} {
				_, job := room(t, index, 192)
				name, got := fmt.Sprint("room", index), render(t, renderer, job).Image()
				if backend == gpu.CPU {
					golden.Check(t, name, got, golden.Tolerance{Levels: 2, Share: 0.001})
				} else {
					golden.Match(t, name+"-gl", got, golden.Load(t, name), golden.Tolerance{Share: 1, PSNR: 45})
				}
			}
		})
	}
}

func TestBackendsAgreeOnRooms(t *testing.T) {
	cpu, gl := open(t, gpu.CPU), open(t, gpu.GL)
	for index := range 3 {
		_, job := room(t, index, 640)
		want, got := render(t, cpu, job), render(t, gl, job)
		golden.Match(t, fmt.Sprint("backends", index), got.Image(), want.Image(), golden.Tolerance{Share: 1, PSNR: 45})
		wrong := 0
		for i, id := range want.IDs {
			if got.IDs[i] != id {
				wrong++
			}
		}
		if wrong*10_000 > len(want.IDs) {
			t.Errorf("scene %d: %d of %d IDs differ", index, wrong, len(want.IDs))
		}
		for i, m := range want.Objects {
			if a, b := annotate.Contrast(m, annotate.CIE76), annotate.Contrast(got.Objects[i], annotate.CIE76); max(a-b, b-a) > safetyMargin/2 {
				t.Errorf("scene %d, object %d: ΔE is %.2f on the CPU and %.2f on GL", index, i+1, a, b)
			}
		}
	}
}

// A change of the lights or the tone mapping can move the colours away from their references.
func TestColorsLookAsThePaletteSays(t *testing.T) {
	renderer := open(t, gpu.CPU)
	seen := map[string][]annotate.Lab{}
	for index := range 120 {
		s, job := room(t, index, 320)
		for i, m := range render(t, renderer, job).Objects {
			seen[s.Objects[i].Color] = append(seen[s.Objects[i].Color], m.Lab)
		}
	}
	for _, color := range tabletop.Colors() {
		var mean annotate.Lab
		for _, lab := range seen[color.Name] {
			for i := range mean {
				mean[i] += lab[i] / float64(len(seen[color.Name]))
			}
		}
		if annotate.CIE76(mean, color.Lab) > 8 {
			t.Errorf("%s looks like %.0f, but the palette says %.0f", color.Name, mean, color.Lab)
		}
	}
}

func TestLimitsRejectWhatCannotBeSeenOrNamed(t *testing.T) {
	paint := func(name string) scene.Material {
		for _, c := range tabletop.Colors() {
			if c.Name == name {
				return scene.Material{Color: c.Albedo, Roughness: 0.85}
			}
		}
		panic(name)
	}
	renderer := open(t, gpu.CPU)
	for _, test := range []struct {
		name, want string
		change     func(w *scene.World)
	}{
		{"a red cube before a gray wall", "", func(*scene.World) {}},
		{"a red cube before an equally red wall", "min-delta-e", func(w *scene.World) { w.Fixtures[0].Material = paint("red") }},
		{"in deep shade", "nameable colour", func(w *scene.World) {
			w.Ambient = scene.Ambient{Above: scene.RGB{0.15, 0.15, 0.15}, Below: scene.RGB{0.15, 0.15, 0.15}}
		}},
		{"tiny", "min-pixels", func(w *scene.World) { w.Objects[0].Size = scene.Vec3{0.02, 0.02, 0.02} }},
		{"at the edge", "inside the frame", func(w *scene.World) { w.Objects[0].Center[0] = 1.1 }},
		{"half hidden", "max-occlusion", func(w *scene.World) {
			w.Fixtures = append(w.Fixtures, scene.Object{Shape: scene.Box, Center: scene.Vec3{0.5, -0.5, 0}, Size: scene.Vec3{1, 0.01, 1}})
		}},
	} {
		light := scene.RGB{0.8, 0.8, 0.8}
		world := &scene.World{
			Objects:  []scene.Object{{Shape: scene.Box, Size: scene.Vec3{0.3, 0.3, 0.3}, Material: paint("red")}},
			Fixtures: []scene.Object{{Shape: scene.Box, Center: scene.Vec3{0, 1, 0}, Size: scene.Vec3{9, 0.1, 9}, Material: paint("gray")}},
			Ambient:  scene.Ambient{Above: light, Below: light},
		}
		test.change(world)
		v := tabletop.View{Width: 256, Height: 144}
		f := render(t, renderer, frame.Job{World: world, Camera: scene.LookAt(scene.Vec3{0, -2, 0}, scene.Vec3{}, 60), Width: v.Width, Height: v.Height})
		got := defaultLimits().check([]tabletop.Object{{ID: 1, Color: "red", Shape: "cube"}}, v, f.Objects)
		if (got == nil) != (test.want == "") || got != nil && got.constraint != test.want {
			t.Errorf("%s: got %v, want %q", test.name, got, test.want)
		}
	}
}

package gpu_test

import (
	"image"
	"math"
	"strings"
	"testing"

	"github.com/sightline/sightline/gpu"
	"github.com/sightline/sightline/gpu/frame"
	"github.com/sightline/sightline/internal/testenv"
	"github.com/sightline/sightline/scene"
)

func TestBadJobsAreRefusedAndHarmNothing(t *testing.T) {
	testenv.EachBackend(t, func(t *testing.T, renderer gpu.Renderer) {
		broken := &scene.Mesh{Parts: []scene.Part{{Positions: make([][3]float32, 2), Triangles: [][3]uint32{{0, 1, 2}}}}}
		for want, spoil := range map[string]func(*frame.Job){
			"from 1 to 8192":    func(j *frame.Job) { j.Width = 8193 },
			"world or a canvas": func(j *frame.Job) { j.World = nil },
			"field of view":     func(j *frame.Job) { j.Camera.FOV = 180 },
			"not finite":        func(j *frame.Job) { j.World.Objects[1].Center[0] = math.NaN() },
			"must be positive":  func(j *frame.Job) { j.World.Objects[1].Size[1] = 0 },
			"at most 4096":      func(j *frame.Job) { j.World.Objects = make([]scene.Object, 4097) },
			"at most 4":         func(j *frame.Job) { j.World.Lights = make([]scene.Light, 5) },
			"vertex 2 of 2":     func(j *frame.Job) { j.World.Objects[1].Shape, j.World.Objects[1].Mesh = scene.Model, broken },
			"has ID 2": func(j *frame.Job) {
				j.World, j.Canvas = nil, &scene.Canvas{Objects: 1, Figures: []scene.Figure{{ID: 2, Points: []image.Point{{}}}}}
			},
		} {
			job := field()
			spoil(&job)
			if err := renderer.Render(job, new(frame.Frame)); err == nil || !strings.Contains(err.Error(), want) {
				t.Errorf("got %v, want an error with %q", err, want)
			}
		}
		if f := render(t, renderer, ahead()); f.Ground.Pixels != 70*200 {
			t.Errorf("an empty world then has %d pixels of ground", f.Ground.Pixels)
		}
	})
}

func TestAutoTakesTheCPUWhenNoGPUIsVisible(t *testing.T) {
	t.Setenv("CUDA_VISIBLE_DEVICES", "-1")
	renderer, err := gpu.Open(gpu.Options{})
	if err != nil {
		t.Fatal(err)
	}
	if info := renderer.Info(); info.Backend != gpu.CPU || info.Reason == "" {
		t.Errorf("got %+v", info)
	}
}

func TestExplicitChoicesNeverFallBack(t *testing.T) {
	for _, options := range []gpu.Options{{Device: "999"}, {Backend: gpu.GL, Device: "GPU-none"}, {Backend: gpu.CPU, Device: "0"}, {Backend: "vulkan"}} {
		if renderer, err := gpu.Open(options); err == nil {
			t.Errorf("%+v opened %+v", options, renderer.Info())
		}
	}
}

package annotate_test

import (
	"math"
	"slices"
	"testing"

	"github.com/sightline/sightline/annotate"
	"github.com/sightline/sightline/gpu/frame"
	"github.com/sightline/sightline/scene"
)

func TestFlowOfKnownMoves(t *testing.T) {
	nan, sky := math.NaN(), float32(math.Inf(1))
	from := scene.Camera{FOV: 90} // 2.5 pixels of focal length
	for _, c := range []struct {
		name        string
		depth       float32
		to          scene.Camera
		x, y        int
		right, down float64
	}{
		{"standing still", 4, from, 0, 0, 0, 0},
		{"a step left", 5, scene.Camera{Position: scene.Vec3{0, 1, 0}, FOV: 90}, 0, 2, 0.5, 0},
		{"a step up", 5, scene.Camera{Position: scene.Vec3{0, 0, 2}, FOV: 90}, 3, 0, 0, 1},
		{"halfway there", 4, scene.Camera{Position: scene.Vec3{2, 0, 0}, FOV: 90}, 4, 0, 2, -1},
		{"walking past", 1, scene.Camera{Position: scene.Vec3{2, 0, 0}, FOV: 90}, 2, 1, nan, nan},
		{"the sky in a step", sky, scene.Camera{Position: scene.Vec3{2, 1, 0}, FOV: 90}, 0, 0, 0, 0},
		{"the sky in a left turn", sky, scene.Camera{Yaw: 45, FOV: 90}, 2, 1, 2.5, 0},
		{"the sky after turning round", sky, scene.Camera{Yaw: 180, FOV: 90}, 2, 1, nan, nan},
	} {
		f := &frame.Frame{Width: 5, Height: 3, Depth: slices.Repeat([]float32{c.depth}, 15)}
		got := annotate.AppendFlow(nil, f, from, c.to)[2*(c.y*5+c.x):][:2]
		for axis, want := range []float64{c.right, c.down} {
			if v := float64(got[axis]); math.IsNaN(v) != math.IsNaN(want) || math.Abs(v-want) > 1e-6 {
				t.Errorf("%s: got %v, want [%g %g]", c.name, got, c.right, c.down)
			}
		}
	}
}

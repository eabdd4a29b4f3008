package gpu_test

import (
	"fmt"

	"github.com/sightline/sightline/gpu"
	"github.com/sightline/sightline/gpu/frame"
	"github.com/sightline/sightline/scene"
)

// A ball, half hidden by a wall.
func Example() {
	world := scene.Daylight()
	world.Objects = []scene.Object{{
		Shape: scene.Sphere, Center: scene.Vec3{4, 0, 1}, Size: scene.Vec3{2, 2, 2},
		Material: scene.Material{Color: scene.RGB{0.9, 0.1, 0.1}, Roughness: 0.4},
	}}
	world.Fixtures = []scene.Object{{Shape: scene.Box, Center: scene.Vec3{2, 1, 1}, Size: scene.Vec3{0.1, 2, 2}}}

	renderer, err := gpu.Open(gpu.Options{Backend: gpu.CPU}) // the zero Options take a GPU if there is one
	if err != nil {
		panic(err)
	}
	defer renderer.Close()

	camera := scene.Camera{Position: scene.Vec3{0, 0, 1}, FOV: 60}
	var f frame.Frame
	if err := renderer.Render(frame.Job{World: &world, Camera: camera, Width: 320, Height: 240, Want: frame.Depth}, &f); err != nil {
		panic(err)
	}
	ball := f.Objects[0]
	fmt.Printf("%.0f%% visible, in the box %v\n", 100*float64(ball.Pixels)/float64(ball.Unoccluded), ball.Box)
	fmt.Printf("%.2f m away\n", f.Depth[120*f.Width+160])
	// Output:
	// 50% visible, in the box [160 48 231 191]
	// 3.00 m away
}

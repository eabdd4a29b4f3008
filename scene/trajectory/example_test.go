package trajectory_test

import (
	"fmt"
	"log"

	"github.com/sightline/sightline/gpu"
	"github.com/sightline/sightline/gpu/frame"
	"github.com/sightline/sightline/scene/trajectory"
)

// Load one of REM's runs, and count the objects in each of its frames.
func ExampleLoad() {
	run, err := trajectory.Load("../../testdata/rem/0007-run")
	if err != nil {
		log.Fatal(err)
	}
	renderer, err := gpu.Open(gpu.Options{Backend: gpu.CPU})
	if err != nil {
		log.Fatal(err)
	}
	defer renderer.Close()

	world := run.World()
	var f frame.Frame
	for _, camera := range run.Cameras() {
		if err := renderer.Render(frame.Job{World: world, Camera: camera, Width: 480, Height: 320}, &f); err != nil {
			fmt.Println(err)
			return
		}
		inView := 0
		for _, m := range f.Objects {
			if m.Pixels > 0 {
				inView++
			}
		}
		fmt.Printf("at x = %g, facing %g degrees: %d objects\n", camera.Position[0], camera.Yaw, inView)
	}
	// Output:
	// at x = -5, facing 0 degrees: 17 objects
	// at x = -4, facing 0 degrees: 14 objects
	// at x = -3, facing 0 degrees: 11 objects
	// at x = -3, facing 15 degrees: 14 objects
}

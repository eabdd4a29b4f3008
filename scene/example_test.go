package scene_test

import (
	"fmt"

	"github.com/sightline/sightline/scene"
)

func ExampleCamera_Project() {
	camera := scene.LookAt(scene.Vec3{0, -4, 1}, scene.Vec3{0, 0, 1}, 90)
	x, y, depth := camera.Project(scene.Vec3{2, 0, 0}, 640, 480)
	fmt.Printf("pixel (%.1f, %.1f) at %.1f m\n", x, y, depth)
	// Output: pixel (479.5, 319.5) at 4.0 m
}

func ExampleWorld_Validate() {
	world := scene.Daylight()
	world.Objects = append(world.Objects, scene.Object{Name: "die", Shape: scene.Box, Size: scene.Vec3{1, 1, 1}, Rounding: 0.6})
	fmt.Println(world.Validate())
	// Output: object 0 "die": its rounding 0.6 must be from 0 to half its shortest side
}

package tabletop_test

import (
	"fmt"
	"log"

	"github.com/sightline/sightline/scene/tabletop"
)

func ExampleSample() {
	settings := tabletop.DefaultSettings()
	settings.MinObjects, settings.MaxObjects, settings.Views = 8, 8, 3
	s, err := tabletop.Sample(settings, 0, 0, 0) // or tabletop.Load("DIR/scenes/scene_00000.json")
	if err != nil {
		log.Fatal(err)
	}
	world, err := s.World()
	if err != nil {
		log.Fatal(err)
	}
	fmt.Println(len(world.Objects), "objects,", len(s.Cameras()), "cameras")
	// Output: 8 objects, 3 cameras
}

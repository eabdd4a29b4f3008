package shapes_test

import (
	"fmt"
	"log"

	"github.com/sightline/sightline/scene/shapes"
)

func ExampleLoad() {
	twin, err := shapes.Load("testdata/annotation_00000_masked.json")
	if err != nil {
		log.Fatal(err)
	}
	r := twin.Relations[twin.Mask.Item]
	fmt.Println(twin.Filename, "masks a", twin.Mask.Type)
	fmt.Println(twin.Entity(r.Subject).Name(), r.Direction, twin.Entity(r.Object).Name())
	// Output:
	// image_00000_masked.png masks a relation
	// red circle left_of blue square
}

func ExampleSampler() {
	sampler, err := shapes.NewSampler(shapes.Settings{ArrowStyle: shapes.EdgeArrows})
	if err != nil {
		log.Fatal(err)
	}
	scene := sampler.Sample(0, 12)
	twin := scene.Twin(42, true)
	fmt.Println(scene.Filename, "has", scene.Canvas().Objects, "entities and arrows")
	fmt.Println(twin.Filename, "has", twin.Canvas().Objects)
	// Output:
	// image_00012.png has 4 entities and arrows
	// image_00012_masked.png has 2
}

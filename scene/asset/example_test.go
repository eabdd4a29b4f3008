package asset_test

import (
	"fmt"

	"github.com/sightline/sightline/scene/asset"
	"github.com/sightline/sightline/scene/trajectory"
)

func ExampleReadDir() {
	models, err := asset.ReadDir("../../assets")
	if err != nil {
		panic(err)
	}
	for _, m := range models {
		fmt.Println(m.Plural)
	}
	sampler := trajectory.DefaultSampler()
	sampler.AddModels(models)
	fmt.Printf("%q\n", sampler.Shapes)
	// Output:
	// bottles
	// flower pots
	// mugs
	// ["cuboid" "sphere" "cone" "bottle" "flower pot" "mug"]
}

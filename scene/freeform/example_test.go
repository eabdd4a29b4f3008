package freeform_test

import (
	"fmt"

	"github.com/sightline/sightline/scene/freeform"
)

func ExampleLoad() {
	stage, err := freeform.Load("../../assets/still_life.json", 0, 0)
	if err != nil {
		panic(err)
	}
	fmt.Println(len(stage.World.Objects), "objects and", len(stage.Views), "views of", stage.Views[0].Width, "by", stage.Views[0].Height)
	// Output: 4 objects and 2 views of 960 by 540
}

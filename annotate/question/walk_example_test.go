package question_test

import (
	"fmt"
	"math/rand/v2"

	"github.com/sightline/sightline/annotate/question"
)

func ExampleWalk_Questions() {
	walk := question.Walk{
		Objects: []question.WalkObject{
			{Color: "red", Shape: "cone"}, {Color: "red", Shape: "sphere"}, {Color: "blue", Shape: "cuboid"}, {Color: "green", Shape: "cone"},
		},
		Frames: [][]question.Glimpse{
			{{Object: 0}, {Object: 3}, {Object: 2}},
			{{Object: 2}, {Object: 1}},
		},
	}
	for _, q := range walk.Questions(rand.New(rand.NewPCG(1, 2)), 1) {
		fmt.Println(q.Text, q.Answer)
	}
	// Output:
	// How many red objects are there? 2
	// Are there more red objects or blue objects? red objects
	// Is the blue cuboid to the left of the red cone? no
	// Did we see the red sphere before, after, or at the same time as the blue cuboid? after
}

package annotate_test

import (
	"encoding/json"
	"fmt"

	"github.com/sightline/sightline/annotate"
	"github.com/sightline/sightline/gpu/frame"
	"github.com/sightline/sightline/scene"
)

func ExampleMeasure() {
	m := frame.Measurement{Pixels: 300, Unoccluded: 400, Box: [4]int{10, 20, 29, 34}, Centroid: [2]float64{19.5, 27}}
	text, _ := json.Marshal(annotate.Measure(m))
	fmt.Println(string(text))
	// Output: {"pixels":300,"unoccluded_pixels":400,"occlusion":0.25,"truncated":false,"bbox":[10,20,29,34],"centroid":[19.5,27]}
}

// When the camera steps left, near things move farther right than far ones.
func ExampleAppendFlow() {
	f := &frame.Frame{Width: 2, Height: 1, Depth: []float32{1, 4}} // as rendered with frame.Depth
	from, to := scene.Camera{FOV: 90}, scene.Camera{Position: scene.Vec3{0, 1, 0}, FOV: 90}
	flow := annotate.AppendFlow(nil, f, from, to)
	fmt.Println(flow[0], flow[2])
	// Output: 1 0.25
}

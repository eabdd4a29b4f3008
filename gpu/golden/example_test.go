package golden_test

import (
	"fmt"
	"image"
	"testing"

	"github.com/sightline/sightline/gpu"
	"github.com/sightline/sightline/gpu/frame"
	"github.com/sightline/sightline/gpu/golden"
	"github.com/sightline/sightline/scene/freeform"
)

func TestStillLife(t *testing.T) {
	stage, err := freeform.Load("../../assets/still_life.json", 160, 90)
	if err != nil {
		t.Fatal(err)
	}
	renderer, err := gpu.Open(gpu.Options{Backend: gpu.CPU})
	if err != nil {
		t.Fatal(err)
	}
	defer renderer.Close()

	var f frame.Frame
	if err := renderer.Render(frame.Job{World: &stage.World, Camera: stage.Views[0].Camera, Width: 160, Height: 90}, &f); err != nil {
		t.Fatal(err)
	}
	golden.Check(t, t.Name(), f.Image(), golden.Tolerance{Levels: 2, Share: 0.002})
}

func ExampleCompare() {
	got, want := image.NewGray(image.Rect(0, 0, 10, 10)), image.NewGray(image.Rect(0, 0, 10, 10))
	got.Pix[0], got.Pix[1] = 2, 40
	_, err := golden.Compare(got, want, golden.Tolerance{Levels: 2})
	fmt.Println(err)
	// Output: pixels off by more than 2 levels: 1, with 0 allowed (largest difference 40, PSNR 36.1 dB)
}

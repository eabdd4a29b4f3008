package gltf

import (
	"bytes"
	"image"
	"image/png"
	"math"
	"slices"
	"testing"

	"github.com/sightline/sightline/gpu"
	"github.com/sightline/sightline/gpu/frame"
	"github.com/sightline/sightline/internal/testenv"
	"github.com/sightline/sightline/scene"
)

func render(t *testing.T, world *scene.World, view scene.View) *frame.Frame {
	t.Helper()
	var f frame.Frame
	if err := testenv.Renderer(t, gpu.CPU).Render(frame.Job{World: world, Camera: view.Camera, Width: view.Width, Height: view.Height, Draft: true}, &f); err != nil {
		t.Fatal(err)
	}
	return &f
}

func TestReadingBackKeepsPixelCounts(t *testing.T) {
	stage := everything()
	back := readBack(t, stage)
	for i, view := range stage.Views {
		before, after := render(t, &stage.World, view), render(t, &back.World, back.Views[i])
		for k, want := range before.Objects {
			if got := after.Objects[k].Pixels; math.Abs(float64(got-want.Pixels)) > 0.01*float64(want.Pixels) || (i == 0 && got < 300) {
				t.Errorf("from %s, %s has %d pixels, want %d", view.Name, stage.World.Objects[k].Name, got, want.Pixels)
			}
		}
	}
}

// A picture on a square that faces +z, glTF's front, must be upright and unmirrored from -y.
func TestTexturedModelIsTheRightWayUp(t *testing.T) {
	var file bytes.Buffer
	red, green, blue, black := []uint8{255, 0, 0, 255}, []uint8{0, 255, 0, 255}, []uint8{0, 0, 255, 255}, []uint8{0, 0, 0, 255}
	must(0, png.Encode(&file, &image.NRGBA{Pix: slices.Concat(red, green, blue, black), Stride: 8, Rect: image.Rect(0, 0, 2, 2)}))
	m := triangle()
	m.paint(embed(file.Bytes()))
	m.get("materials", 0)["pbrMetallicRoughness"].(model)["metallicFactor"] = 0
	m.get("accessors", 0)["count"], m.primitive()["mode"] = 4, modeFan
	m.attributes()["TEXCOORD_0"] = m.accessor("VEC2", typeFloat32, 4, []float32{0, 1, 1, 1, 1, 0, 0, 0})

	world := must(decode("model.gltf", m.json(), (*reader).stage)).World
	world.Ambient = scene.Ambient{Above: scene.RGB{1, 1, 1}, Below: scene.RGB{1, 1, 1}}
	picture := render(t, &world, scene.View{Width: 64, Height: 64, Camera: scene.Camera{Position: scene.Vec3{0.5, -0.5, 0.5}, Yaw: 90, FOV: 90}}).Image()
	for channel, at := range []image.Point{{16, 16}, {48, 16}, {16, 48}} {
		rgb := picture.Pix[picture.PixOffset(at.X, at.Y):][:3]
		if int(rgb[channel]) < 100+int(max(rgb[(channel+1)%3], rgb[(channel+2)%3])) {
			t.Errorf("at %v the colour is %v, want channel %d", at, rgb, channel)
		}
	}
}

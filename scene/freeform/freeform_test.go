package freeform

import (
	"bytes"
	"math"
	"os"
	"path/filepath"
	"strings"
	"testing"

	"github.com/google/go-cmp/cmp"
	"github.com/google/go-cmp/cmp/cmpopts"
	"pgregory.net/rapid"

	"github.com/sightline/sightline/internal/tessellate"
	"github.com/sightline/sightline/scene"
	"github.com/sightline/sightline/scene/gltf"
)

// folder returns a folder with slab.glb, an unlit model 4 by 2 by 1 m that lies far from the origin.
func folder(t *testing.T) string {
	t.Helper()
	var file bytes.Buffer
	err := gltf.Write(&file, &scene.Stage{
		World: scene.World{Objects: []scene.Object{{Shape: scene.Box, Center: scene.Vec3{50, 60, -70}, Size: scene.Vec3{4, 2, 1}}}},
		Views: []scene.View{{Camera: scene.Camera{Position: scene.Vec3{40, 60, -70}, FOV: 50}, Width: 30, Height: 20}},
	})
	dir := t.TempDir()
	if err != nil || os.WriteFile(filepath.Join(dir, "slab.glb"), file.Bytes(), 0o666) != nil {
		t.Fatal("cannot write the model:", err)
	}
	return dir
}

func load(t *testing.T, text string) (*scene.Stage, error) {
	t.Helper()
	path := filepath.Join(folder(t), "scene.json")
	if err := os.WriteFile(path, []byte(text), 0o666); err != nil {
		t.Fatal(err)
	}
	return Load(path, 0, 0)
}

func expect[T any](t *testing.T, got, want T) {
	t.Helper()
	if diff := cmp.Diff(want, got, cmpopts.EquateApprox(0, 1e-4), cmpopts.IgnoreTypes(&scene.Mesh{})); diff != "" {
		t.Errorf("(-want +got):\n%s", diff)
	}
}

func TestEveryKey(t *testing.T) {
	stage, err := load(t, "\ufeff"+`{
		"_note": "a comment", "Width": 64, "height": 48,
		"objects": [
			{"shape": " Sphere", "color": "Red"},
			{"name": "drum", "shape": "cylinder", "position": [1, 2, 3], "size": [2, 2, 1], "rotation_deg": [10, 20, 30], "rounding": 0.1,
			 "color": [0.1, 0.2, 0.3], "roughness": 0, "metallic": 1, "glow": 2, "no_shadow": true},
			{"model": "slab.glb", "position": [5, 6], "size": 2, "rotation_deg": 45, "color": "#80ff00"},
			{"model": "./slab.glb"}
		],
		"fixtures": [{"shape": "box", "pattern": "tile", "accent": "black", "pattern_scale": 0.5}],
		"lights": [{"direction": [0, 0, 1], "intensity": 2}, {"position": [0, 0, 0], "color": "blue", "radius": 0, "no_shadow": true}],
		"cameras": [{"position": [0, -2, 2], "look_at": [0, 0, 0]}, {"name": "side", "position": [1, 2, 3], "yaw_deg": 4, "pitch_deg": 5, "fov_deg": 6}],
		"ground": {"side": 0, "color": "white"}, "sky": {"zenith": "blue", "horizon": "red"}, "ambient": {"above": [1, 2, 3], "below": "black"}
	}`)
	if err != nil {
		t.Fatal(err)
	}
	type v = scene.Vec3
	grey := scene.Material{Color: v{0.6, 0.6, 0.6}, Roughness: 0.6}
	expect(t, stage, &scene.Stage{
		World: scene.World{
			Objects: []scene.Object{
				{Name: "sphere_0", Center: v{0, 0, 0.5}, Size: v{1, 1, 1}, Material: scene.Material{Color: v{1, 0, 0}, Roughness: 0.6}},
				{
					Name: "drum", Shape: scene.Cylinder, Center: v{1, 2, 3}, Size: v{2, 2, 1}, Rotation: v{10, 20, 30}, Rounding: 0.1,
					Material: scene.Material{Color: v{0.1, 0.2, 0.3}, Metallic: 1, Glow: 2}, NoShadow: true,
				},
				{
					Name: "slab_2", Shape: scene.Model, Center: v{5, 6, 0.25}, Size: v{2, 1, 0.5}, Rotation: v{0, 0, 45},
					Tinted: true, Material: scene.Material{Color: v{0.2159, 1, 0}, Roughness: 0.6},
				},
				{Name: "slab_3", Shape: scene.Model, Center: v{0, 0, 0.5}, Size: v{4, 2, 1}, Material: grey},
			},
			Fixtures: []scene.Object{{
				Name: "box_0", Shape: scene.Box, Center: v{0, 0, 0.5}, Size: v{1, 1, 1},
				Material: scene.Material{Color: grey.Color, Roughness: 0.6, Pattern: scene.Tile, Scale: 0.5},
			}},
			Lights: []scene.Light{{Direction: v{0, 0, 1}, Color: v{2, 2, 2}, Radius: 0.05}, {Color: v{0, 0, 1}, NoShadow: true}},
			Ground: scene.Ground{Color: v{1, 1, 1}}, Sky: scene.Sky{Zenith: v{0, 0, 1}, Horizon: v{1, 0, 0}}, Ambient: scene.Ambient{Above: v{1, 2, 3}},
		},
		Views: []scene.View{
			{Name: "camera_0", Width: 64, Height: 48, Camera: scene.Camera{Position: v{0, -2, 2}, Yaw: 90, Pitch: -45, FOV: 60}},
			{Name: "side", Width: 64, Height: 48, Camera: scene.Camera{Position: v{1, 2, 3}, Yaw: 4, Pitch: 5, FOV: 6}},
		},
	})
	if stage.World.Objects[2].Mesh != stage.World.Objects[3].Mesh {
		t.Error("a model that is named twice was read twice")
	}
}

func TestRefusals(t *testing.T) {
	for text, want := range map[string]string{
		`{"objects": [{"shape": "box", "position": [null, 1]}]}`: "position[0]: a list cannot hold null",
		`{}`: `needs "objects"`,
		`{"objects": [{"shape": "box", "colour": "red"}]}`:                    "objects[0].colour: there is no such key",
		`{"objects": [], "sky": {"top": "red"}}`:                              "sky.top: there is no such key",
		`{"objects": [{"shape": "torus"}]}`:                                   `objects[0]: unknown shape "torus"`,
		`{"objects": [{"shape": "box", "model": "slab.glb"}]}`:                "either",
		`{"objects": [{"shape": "box", "color": "reddish"}]}`:                 "CSS colour name",
		`{"objects": [{"shape": "box", "color": [255, 0, 0]}]}`:               "from 0 to 1",
		`{"objects": [{"shape": "box", "size": -1}]}`:                         "must be positive",
		`{"objects": [{"shape": "box", "position": "here"}]}`:                 "position",
		`{"objects": [{"shape": "sphere", "size": [1, 2, 3]}]}`:               "round shape",
		`{"objects": [{"model": "absent.glb"}]}`:                              "absent.glb",
		`{"objects": [{"model": "slab.glb", "metallic": 1}]}`:                 "its own materials",
		`{"objects": [], "lights": [{}]}`:                                     "lights[0]",
		`{"objects": [], "cameras": [{"position": [0, 0]}]}`:                  "three numbers",
		`{"objects": [], "cameras": [{"position": [0, 0, 1], "fov_deg": 0}]}`: "field of view",
		`{"objects": [], "width": 9000}`:                                      "8192",
	} {
		if _, err := load(t, text); err == nil || !strings.Contains(err.Error(), want) || !strings.Contains(err.Error(), "scene.json") {
			t.Errorf("%s: got %v, want the file and %q", text, err, want)
		}
	}
}

func TestModelIsStoodOnTheOriginWithItsCameras(t *testing.T) {
	stage, err := Load(filepath.Join(folder(t), "slab.glb"), 0, 0)
	if err != nil || len(stage.Views) != 2 || len(stage.World.Lights) == 0 {
		t.Fatalf("got %+v, %v", stage, err)
	}
	center := stage.World.Objects[0].Center
	expect(t, center, scene.Vec3{0, 0, 0.5 + math.Sqrt(21)/1000})
	expect(t, stage.Views[1].Camera.Position.Sub(center), scene.Vec3{-10, 0, 0})
}

func TestModelInMillimetresIsShrunk(t *testing.T) {
	stage := &scene.Stage{World: scene.World{Objects: []scene.Object{{Shape: scene.Box, Center: scene.Vec3{4e6, 0, 0}, Size: scene.Vec3{3e5, 4e5, 0}}}}}
	exhibit(stage)
	expect(t, stage.World.Objects[0], scene.Object{Shape: scene.Box, Center: scene.Vec3{0, 0, 0.5}, Size: scene.Vec3{300, 400, 0}})
}

func anyObject(t *rapid.T) scene.Object {
	vector := func(lo, hi float64) scene.Vec3 {
		return scene.Vec3(rapid.SliceOfN(rapid.Float64Range(lo, hi), 3, 3).Draw(t, "vector"))
	}
	o := scene.Object{Shape: scene.Shape(rapid.IntRange(0, 3).Draw(t, "shape")), Center: vector(-50, 50), Size: vector(0.2, 3), Rotation: vector(-180, 180), Rounding: 0.1}
	o.Size = o.Extent()
	return o
}

func TestFramingFillsThePictureAndCutsNothing(t *testing.T) {
	rapid.Check(t, func(t *rapid.T) {
		objects := rapid.SliceOfN(rapid.Custom(anyObject), 1, 4).Draw(t, "objects")
		width, height := rapid.IntRange(100, 1000).Draw(t, "width"), rapid.IntRange(100, 1000).Draw(t, "height")
		camera, reach := framing(objects, width, height), 0.0
		for _, p := range corners(objects) {
			x, y, depth := camera.Project(p, width, height)
			if reach = max(reach, math.Abs((2*x+1)/float64(width)-1), math.Abs((2*y+1)/float64(height)-1)); depth <= 0 {
				t.Fatalf("%v is behind the camera", p)
			}
		}
		if math.Abs(reach-framingFill) > 1e-6 {
			t.Errorf("the objects reach %g of the way to the edge", reach)
		}
	})
}

func TestTurnedShapesRestOnTheGround(t *testing.T) {
	rapid.Check(t, func(t *rapid.T) {
		o, lowest := anyObject(t), 0.0
		up := o.Axes().Row(2)
		for _, p := range tessellate.Shape(o.Shape, o.Size, o.Rounding).Positions {
			lowest = min(lowest, up.Dot(scene.Vec3{float64(p[0]), float64(p[1]), float64(p[2])}))
		}
		if got := reachDown(&o); math.Abs(got+lowest) > 0.002 {
			t.Errorf("it reaches %g down, but its lowest vertex is at %g", got, lowest)
		}
	})
}

func TestOnlyASheetThatFacesAwayIsShownFromBothSides(t *testing.T) {
	for yaw, want := range map[float64]bool{0: true, 180: false} {
		sheet := scene.Part{Positions: [][3]float32{{0, 0, 0}, {1, 0, 0}, {0, 0, 1}}, Triangles: [][3]uint32{{0, 1, 2}}, OneSided: true}
		o := scene.Object{Shape: scene.Model, Size: scene.Vec3{1, 0, 1}, Rotation: scene.Vec3{0, 0, yaw}, Mesh: &scene.Mesh{Parts: []scene.Part{sheet}}}
		if exhibit(&scene.Stage{World: scene.World{Objects: []scene.Object{o}}}); o.Mesh.Parts[0].OneSided != want {
			t.Errorf("turned by %g degrees, OneSided is %t", yaw, !want)
		}
	}
}

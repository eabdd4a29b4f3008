package gltf_test

import (
	"errors"
	"fmt"
	"os"

	"github.com/sightline/sightline/scene"
	"github.com/sightline/sightline/scene/gltf"
)

// A model becomes an object at its own size, standing on the ground.
func ExampleReadMesh() {
	mesh, err := gltf.ReadMesh("../../assets/bottle.glb")
	if err != nil {
		panic(err)
	}
	lo, hi := mesh.Bounds()
	size := hi.Sub(lo)
	bottle := scene.Object{Shape: scene.Model, Mesh: mesh, Size: size, Center: scene.Vec3{0, 0, size[2] / 2}}
	fmt.Printf("%.2f m high\n", bottle.Size[2])
	// Output: 0.20 m high
}

func ExampleWrite() {
	stage := &scene.Stage{World: scene.Daylight()}
	stage.World.Objects = []scene.Object{{Name: "hat", Shape: scene.Cone, Center: scene.Vec3{0, 0, 1}, Size: scene.Vec3{1, 1, 2}}}
	stage.Views = []scene.View{{Name: "front", Camera: scene.LookAt(scene.Vec3{0, -5, 2}, scene.Vec3{0, 0, 1}, 50), Width: 640, Height: 480}}

	file, err := os.CreateTemp("", "hat-*.glb")
	if err != nil {
		panic(err)
	}
	defer os.Remove(file.Name())
	if err := errors.Join(gltf.Write(file, stage), file.Close()); err != nil {
		panic(err)
	}
	back, err := gltf.ReadStage(file.Name())
	if err != nil {
		panic(err)
	}
	fmt.Printf("%s, seen %.0f degrees wide\n", back.World.Objects[0].Name, back.Views[0].Camera.FOV)
	// Output: hat, seen 50 degrees wide
}

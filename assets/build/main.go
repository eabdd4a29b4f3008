// Command build writes the sample models into the current folder.
package main

import (
	"bytes"
	"log"
	"math"
	"os"
	"slices"

	"github.com/sightline/sightline/internal/tessellate"
	"github.com/sightline/sightline/scene"
	"github.com/sightline/sightline/scene/gltf"
)

const (
	sides      = 32
	centimetre = 0.01
)

type profile = []tessellate.Vertex

var arc = tessellate.Arc

func main() {
	for name, model := range map[string]*scene.Mesh{
		"mug":        paint(scene.RGB{0.05, 0.25, 0.55}, mug(), handle()),
		"bottle":     paint(scene.RGB{0.04, 0.25, 0.08}, bottle()),
		"flower_pot": paint(scene.RGB{0.55, 0.16, 0.06}, flowerPot()),
	} {
		lo, hi := model.Bounds()
		object := scene.Object{Name: name, Shape: scene.Model, Mesh: model, Center: lo.Add(hi).Mul(centimetre / 2), Size: hi.Sub(lo).Mul(centimetre)}
		var file bytes.Buffer
		if err := gltf.Write(&file, &scene.Stage{World: scene.World{Objects: []scene.Object{object}}}); err != nil {
			log.Fatal(err)
		}
		if err := os.WriteFile(name+".glb", file.Bytes(), 0o666); err != nil {
			log.Fatal(err)
		}
	}
}

func paint(color scene.RGB, parts ...scene.Part) *scene.Mesh {
	for i := range parts {
		parts[i].Material = scene.Material{Color: color, Roughness: 0.35}
	}
	return &scene.Mesh{Parts: parts}
}

// The profiles are in centimetres. They run out along the base, up the outside and down the inside.

func mug() scene.Part {
	return turn(0.6, arc(3.5, 0.5, 0.5, -90, 0, 3), arc(3.75, 9.25, 0.25, 0, 180, 4), arc(3, 1.1, 0.5, 0, -90, 2))
}

// handle is half a ring, whose ends are sunk in the mug's wall.
func handle() scene.Part {
	const bends, around = 14, 10
	return tessellate.Grid(bends+1, around, func(row, column int) tessellate.Vertex {
		sin, cos := math.Sincos(math.Pi * (float64(row)/bends - 0.5))
		across, along := math.Sincos(2 * math.Pi * float64(column) / around)
		outward := scene.Vec3{cos, 0, sin}
		normal := outward.Mul(along).Add(scene.Vec3{0, across, 0})
		return tessellate.Vertex{Position: scene.Vec3{3.75, 0, 4.9}.Add(outward.Mul(2.9)).Add(normal.Mul(0.62)), Normal: normal}
	})
}

func bottle() scene.Part {
	return turn(20, arc(3.4, 0.6, 0.6, -90, 0, 3), arc(0.5, 10.5, 3.5, 0, 55, 5), arc(3.7, 15.3, 2.25, 235, 180, 4),
		arc(1.55, 18.5, 0.1, 180, 120, 1), arc(1.6, 18.85, 0.2, -60, 0, 1), arc(1.5, 19.7, 0.3, 0, 90, 2))
}

func flowerPot() scene.Part {
	return turn(0.6, arc(3.2, 0.3, 0.3, -90, -11, 2), arc(5.1, 7.4, 0.1, 169, 90, 1), arc(5.4, 7.7, 0.2, -90, 0, 2),
		arc(5.25, 9.65, 0.35, 0, 169, 4), arc(2.8, 0.9, 0.3, -11, -90, 2))
}

// turn joins arcs with straight lines, closes them on the axis at 0 and at end, and lathes them.
func turn(end float64, arcs ...profile) scene.Part {
	first := profile{{Normal: scene.Vec3{0, 0, -1}}}
	last := profile{{Position: scene.Vec3{0, 0, end}, Normal: scene.Vec3{0, 0, 1}}}
	return tessellate.Lathe(slices.Concat(first, slices.Concat(arcs...), last), sides)
}

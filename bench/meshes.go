//go:build unix

package main

import (
	"fmt"

	"github.com/sightline/sightline/gpu"
	"github.com/sightline/sightline/gpu/frame"
	"github.com/sightline/sightline/internal/tessellate"
	"github.com/sightline/sightline/scene"
)

// torus returns a picture of a ring, made of about 2 * steps² triangles, that fills much of the frame.
func torus(steps int) []frame.Job {
	mesh := &scene.Mesh{Parts: []scene.Part{tessellate.Lathe(tessellate.Arc(0.7, 0, 0.3, -180, 180, steps), steps)}}
	mesh.Parts[0].Material = scene.Material{Color: scene.RGB{0.9, 0.08, 0.08}, Roughness: 0.5}
	world := scene.Daylight()
	world.Objects = []scene.Object{{Shape: scene.Model, Mesh: mesh, Center: scene.Vec3{0, 0, 0.3}, Size: scene.Vec3{2, 2, 0.6}}}
	return []frame.Job{{World: &world, Camera: scene.LookAt(scene.Vec3{-3, 0, 2}, scene.Vec3{}, 60), Width: 960, Height: 640}}
}

func (b *bench) meshes() error {
	return b.eachBackend(func(name string, renderer gpu.Renderer, count func(int) int) error {
		var first result
		for _, steps := range []int{23, 224} {
			jobs := torus(steps)
			// The first frame builds the BVH.
			if _, err := renderOnly(renderer, jobs, 1); err != nil {
				return err
			}
			r, err := renderOnly(renderer, jobs, count(4))
			if err != nil {
				return err
			}
			if first.Frames == 0 {
				first = r
			}
			work := fmt.Sprintf("%d triangles, %s", jobs[0].World.Objects[0].Mesh.Triangles(), name)
			printRow(work, r, fmt.Sprintf("%.1fx the time", r.Wall/first.Wall))
		}
		return nil
	})
}

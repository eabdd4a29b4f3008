package freeform

import (
	"math"
	"slices"

	"github.com/go-gl/mathgl/mgl32"

	"github.com/sightline/sightline/scene"
)

// The framing camera looks down a little, from the front left, so that the sun shows the form.
const (
	framingYaw, framingPitch = 65, -20
	// framingFOV spans the picture's longer side, and framingFill is the share of it that is used.
	framingFOV, framingFill = 40, 0.85
)

// largestExhibit is in metres. A model that is larger is most likely in millimetres.
const largestExhibit = 1000

// exhibit puts a glTF file's objects in daylight, and moves them and their cameras so that they
// stand on the origin.
func exhibit(stage *scene.Stage) {
	objects := stage.World.Objects
	stage.World = scene.Daylight()
	stage.World.Objects = objects
	lo, hi := bounds(corners(objects))
	side := hi.Sub(lo).Len()
	scale := 1.0
	for side*scale > largestExhibit && !math.IsInf(side, 0) {
		scale /= 1000
	}
	// The gap keeps a flat model from vanishing into the ground.
	base := scene.Vec3{(lo[0] + hi[0]) / 2, (lo[1] + hi[1]) / 2, lo[2] - side/1000}
	for i := range objects {
		objects[i].Center, objects[i].Size = objects[i].Center.Sub(base).Mul(scale), objects[i].Size.Mul(scale)
	}
	for i := range stage.Views {
		stage.Views[i].Camera.Position = stage.Views[i].Camera.Position.Sub(base).Mul(scale)
	}
	stage.World.Ground.Side = 100 * side * scale
	// A one-sided sheet that faces away would leave the picture empty.
	if !slices.ContainsFunc(objects, showsAFace) {
		for _, o := range objects {
			for i := range o.Mesh.Parts {
				o.Mesh.Parts[i].OneSided = false
			}
		}
	}
}

// showsAFace reports whether the framing camera can see any triangle of a model.
func showsAFace(o scene.Object) bool {
	_, _, forward := scene.Camera{Yaw: framingYaw, Pitch: framingPitch}.Axes()
	d := o.Axes().Transpose().Mul3x1(forward)
	return o.Mesh == nil || slices.ContainsFunc(o.Mesh.Parts, func(part scene.Part) bool {
		return !part.OneSided || slices.ContainsFunc(part.Triangles, func(t [3]uint32) bool {
			a, b, c := mgl32.Vec3(part.Positions[t[0]]), mgl32.Vec3(part.Positions[t[1]]), mgl32.Vec3(part.Positions[t[2]])
			return b.Sub(a).Cross(c.Sub(a)).Dot(mgl32.Vec3{float32(d[0]), float32(d[1]), float32(d[2])}) < 0
		})
	})
}

// framing returns the nearest camera that has all the objects' boxes well inside its picture.
func framing(objects []scene.Object, width, height int) scene.Camera {
	c := scene.Camera{Yaw: framingYaw, Pitch: framingPitch}
	focal := float64(max(width, height)) / 2 / math.Tan(framingFOV*math.Pi/360)
	c.FOV = max(math.Atan(float64(width)/2/focal)*360/math.Pi, 0.1)
	points := corners(objects)
	lo, hi := bounds(points)
	middle := lo.Add(hi).Mul(0.5)
	right, down, forward := c.Axes()
	distance := hi.Sub(lo).Len() / 2
	for _, p := range points {
		p = p.Sub(middle)
		share := max(math.Abs(p.Dot(right))/float64(width), math.Abs(p.Dot(down))/float64(height))
		distance = max(distance, 2*share*c.Focal(width)/framingFill-p.Dot(forward))
	}
	c.Position = middle.Sub(forward.Mul(distance))
	return c
}

// corners returns the corners of the objects' boxes, or those of a unit cube if there are none.
func corners(objects []scene.Object) []scene.Vec3 {
	if len(objects) == 0 {
		objects = []scene.Object{{Center: scene.Vec3{0, 0, 0.5}, Size: scene.Vec3{1, 1, 1}}}
	}
	var points []scene.Vec3
	for i := range objects {
		o := &objects[i]
		for corner := range 8 {
			offset := o.Extent()
			for axis := range offset {
				offset[axis] *= float64(corner>>axis&1) - 0.5
			}
			points = append(points, o.Center.Add(o.Axes().Mul3x1(offset)))
		}
	}
	return points
}

func bounds(points []scene.Vec3) (lo, hi scene.Vec3) {
	lo, hi = points[0], points[0]
	for _, p := range points {
		for axis, v := range p {
			lo[axis], hi[axis] = min(lo[axis], v), max(hi[axis], v)
		}
	}
	return lo, hi
}

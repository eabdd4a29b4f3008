package gltf

import (
	"cmp"
	"fmt"
	"math"
	"slices"

	"github.com/go-gl/mathgl/mgl64"

	"github.com/sightline/sightline/scene"
)

// defaultSize is for cameras that state no size, and no aspect ratio.
var defaultSize = pictureSize{Width: 960, Height: 640}

// draft is an object whose mesh is yet to be decoded.
type draft struct {
	scene.Object
	fixture bool
	// source indexes the list of meshes to bake. scale and origin place the baked mesh.
	source        int
	scale, origin scene.Vec3
}

func (r *reader) stage() (*scene.Stage, error) {
	stage := &scene.Stage{Views: r.views()}
	world := &stage.World
	var ours *surroundings
	if len(r.Scenes) > 0 {
		ours = r.Scenes[r.Scene].Extras.Ours
	}
	if ours != nil {
		world.Ground, world.Sky, world.Ambient, world.Lights = ours.Ground, ours.Sky, ours.Ambient, ours.Lights
	}
	drafts, sources := r.drafts()
	if ours == nil && len(drafts) > scene.MaxObjects {
		drafts, sources = []draft{{scale: scene.Vec3{1, 1, 1}}}, [][]placement{r.placements(r.roots...)}
	}
	if err := r.checkSize(slices.Concat(sources...)); err != nil {
		return nil, err
	}
	meshes, bounds := make([]*scene.Mesh, len(sources)), make([][2]scene.Vec3, len(sources))
	for i, source := range sources {
		var err error
		if meshes[i], err = r.bake(source); err != nil {
			return nil, err
		}
		bounds[i][0], bounds[i][1] = meshes[i].Bounds()
	}
	for _, d := range drafts {
		if len(meshes[d.source].Parts) == 0 {
			continue
		}
		list := &world.Objects
		if d.fixture {
			list = &world.Fixtures
		}
		*list = append(*list, d.finish(meshes[d.source], bounds[d.source][0], bounds[d.source][1]))
	}
	switch {
	case ours != nil:
		return stage, world.Validate()
	case len(world.Objects) == 0:
		return nil, errNoTriangles
	}
	return stage, nil
}

// drafts returns an object for each root node with a mesh, and what to bake for them. Roots that
// only move, turn and scale the same mesh share it.
func (r *reader) drafts() (drafts []draft, sources [][]placement) {
	shared := map[int]int{}
	for _, root := range r.roots {
		n, list := &r.Nodes[root], r.placements(root)
		role := orElse(n.Extras.Ours, role{})
		if len(list) == 0 || role.Ground {
			continue
		}
		d := draft{fixture: role.Fixture, source: len(sources), scale: scene.Vec3{1, 1, 1}}
		d.Name, d.NoShadow = cmp.Or(n.Name, fmt.Sprint("node_", root)), role.NoShadow
		if angles, scale, ok := decompose(list[0].matrix.Mat3().Mul3(yUp)); ok && len(list) == 1 {
			d.Rotation, d.scale, d.origin = angles, scale, list[0].matrix.Col(3).Vec3()
			if _, seen := shared[list[0].mesh]; !seen {
				shared[list[0].mesh] = len(sources)
			}
			d.source, list[0].matrix = shared[list[0].mesh], zUp.Mat4()
		}
		if d.source == len(sources) {
			sources = append(sources, list)
		}
		drafts = append(drafts, d)
	}
	return drafts, sources
}

// finish gives the object its mesh, whose bounds are lo and hi.
func (d draft) finish(mesh *scene.Mesh, lo, hi scene.Vec3) scene.Object {
	o, scale := d.Object, mgl64.Diag3(d.scale)
	o.Shape, o.Mesh = scene.Model, mesh
	o.Size = scale.Mul3x1(hi.Sub(lo))
	o.Center = d.origin.Add(o.Axes().Mul3(scale).Mul3x1(lo.Add(hi).Mul(0.5)))
	return o
}

func (r *reader) views() []scene.View {
	var views []scene.View
	for index, matrix := range r.walk(r.roots...) {
		if n := &r.Nodes[index]; n.Camera != nil {
			if view, ok := r.Cameras[*n.Camera].view(matrix); ok {
				view.Name = cmp.Or(n.Name, fmt.Sprint("camera_", index))
				views = append(views, view)
			}
		}
	}
	return views
}

// view converts a camera, which in its node's axes looks along -z with y up.
func (c *camera) view(matrix mgl64.Mat4) (view scene.View, ok bool) {
	if c.Perspective == nil {
		return view, false
	}
	size := defaultSize
	if aspect := c.Perspective.AspectRatio; aspect > 0 {
		size.Height = int(min(math.Round(float64(size.Width)/aspect), scene.MaxSide+1))
	}
	size = orElse(c.Extras.Ours, size)
	right, up, back := matrix.Mat3().Cols()
	right, up, back = right.Normalize(), up.Normalize(), back.Normalize()
	view = scene.View{Width: size.Width, Height: size.Height, Camera: scene.Camera{
		Position: matrix.Col(3).Vec3(),
		Yaw:      math.Atan2(right[0], -right[1]) * degreesPerRadian,
		Pitch:    math.Atan2(-back[2], up[2]) * degreesPerRadian,
		FOV:      2 * math.Atan(math.Tan(c.Perspective.YFOV/2)*float64(size.Width)/float64(size.Height)) * degreesPerRadian,
	}}
	level := math.Abs(right[2]) < 1e-3 && right.Cross(up).Dot(back) > 0.999
	fits := min(size.Width, size.Height) >= 1 && max(size.Width, size.Height) <= scene.MaxSide
	return view, level && fits && view.Camera.Validate() == nil
}

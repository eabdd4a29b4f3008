package stage

import (
	"fmt"
	"math"
	"slices"

	"github.com/sightline/sightline/scene"
)

// Ambient occlusion. The caps keep a wall from dimming a whole room.
const (
	maxOccluderRadius = 0.75 // metres
	reachInRadii      = 1.75
	contactDarkness   = 0.72
)

// mirrorReach is the widest gap, in metres, across which a mirror shows another object.
const mirrorReach = 4

func (s *Stage) addObject(from *scene.Object) error {
	axes, half, m := from.Axes(), from.Extent().Mul(0.5), &from.Material
	o := Object{
		AxisX: narrow(axes.Col(0)), AxisY: narrow(axes.Col(1)), AxisZ: narrow(axes.Col(2)),
		Center: narrow(from.Center), Shape: int32(from.Shape), Half: narrow(half), Bound: narrow(axes.Abs().Mul3x1(half)),
		Color: narrow(m.Color), Roughness: float32(m.Roughness), Metallic: float32(m.Metallic), Glow: float32(m.Glow),
		Accent: narrow(m.Accent), Scale: float32(m.Scale), Pattern: int32(m.Pattern),
		ID: int32(len(s.Objects) + 1), Shadows: flag(!from.NoShadow), Mirror: flag(m.Metallic > MirrorMetallic), Tinted: flag(from.Tinted),
	}
	o.setShape(from.Shape, float32(from.Rounding))
	if from.Shape == scene.Model {
		if err := s.setMesh(&o, from); err != nil {
			return fmt.Errorf("object %q: %w", from.Name, err)
		}
	}
	o.Rect = s.screenRect(&o)
	if from.NoDarkening {
		o.Reach = 0
	}
	s.Objects = append(s.Objects, o)
	return nil
}

func (o *Object) setShape(shape scene.Shape, rounding float32) {
	h := o.Half
	thinnest := min(h.X, h.Y, h.Z)
	// A sharp edge still needs some skin, to give its faces a normal.
	o.Skin, o.Darkness = max(rounding, 0.02*thinnest), contactDarkness
	o.Area = 4 / math.Pi * max(h.X*h.Y, h.Y*h.Z, h.X*h.Z)
	switch shape {
	case scene.Sphere:
		o.Radius, o.Bulge, o.Skin, o.Area = h.X, 1, h.X, h.X*h.X
	case scene.Box:
		o.Rounding, o.Core = rounding, h.Sub(Vec3{o.Skin, o.Skin, o.Skin})
	case scene.Cylinder:
		o.Rounding, o.Radius, o.Disc, o.Core.Z = rounding, h.X, h.X-o.Skin, h.Z-o.Skin
	case scene.Cone:
		o.Radius, o.Slope, o.Disc, o.Core.Z, o.Skin = h.X/2, -h.X/(2*h.Z), h.X/2, h.Z, 0
		o.Area /= 2
	case scene.Model:
		// A mesh darkens its surroundings as a soft lump, well inside its box, would.
		o.Skin = 0.6 * thinnest
		o.Core = h.Scale(0.7).Sub(Vec3{o.Skin, o.Skin, o.Skin})
		o.Area, o.Darkness = o.Area/2, contactDarkness*0.7
	}
	o.Area = max(min(o.Area, maxOccluderRadius*maxOccluderRadius), 1e-12)
	o.Reach = reachInRadii * float32(math.Sqrt(float64(o.Area)))
}

// screenRect projects the object's box, cut off just in front of the camera.
func (s *Stage) screenRect(o *Object) [4]int32 {
	const nearest, margin = 1e-5, 1
	v := &s.View
	var corners [8]Vec3 // pixels times depth, and depth
	for i := range corners {
		side := func(bit int) float32 { return float32(i>>bit&1*2 - 1) }
		p := o.Center.Sub(v.Eye).Add(o.AxisX.Scale(side(0) * o.Half.X)).Add(o.AxisY.Scale(side(1) * o.Half.Y)).Add(o.AxisZ.Scale(side(2) * o.Half.Z))
		corners[i] = Vec3{p.Dot(v.Right) / (v.Pixel * v.Pixel), p.Dot(v.Down) / (v.Pixel * v.Pixel), p.Dot(v.Forward)}
	}
	x0, y0, x1, y1 := float32(math.MaxFloat32), float32(math.MaxFloat32), float32(-math.MaxFloat32), float32(-math.MaxFloat32)
	include := func(p Vec3, depth float32) {
		x, y := p.X/depth+v.CenterX, p.Y/depth+v.CenterY
		x0, y0, x1, y1 = min(x0, x), min(y0, y), max(x1, x), max(y1, y)
	}
	for i, a := range corners {
		if a.Z < nearest {
			continue
		}
		include(a, a.Z)
		for bit := range 3 {
			if b := corners[i^1<<bit]; b.Z < nearest {
				include(a.Add(b.Sub(a).Scale((a.Z-nearest)/(a.Z-b.Z))), nearest)
			}
		}
	}
	cut := func(v float32, size int) int32 { return int32(max(0, min(v, float32(size)))) }
	rect := [4]int32{cut(x0-margin, s.Width), cut(y0-margin, s.Height), cut(x1+1+margin, s.Width), cut(y1+1+margin, s.Height)}
	if rect[0] >= rect[2] || rect[1] >= rect[3] {
		return [4]int32{}
	}
	return rect
}

// findNeighbours lists the objects nearest to a mirror. The list does not depend on the camera, so
// reflections do not come and go between frames.
func (s *Stage) findNeighbours(mirror *Object) {
	var room [MaxNeighbours + 1]float32
	gaps := room[:0]
	for i := range s.Objects {
		o := &s.Objects[i]
		d, reach := o.Center.Sub(mirror.Center), o.Bound.Add(mirror.Bound)
		d = Vec3{max(d.X, -d.X, reach.X), max(d.Y, -d.Y, reach.Y), max(d.Z, -d.Z, reach.Z)}.Sub(reach)
		gap := d.Dot(d)
		if o == mirror || gap > mirrorReach*mirrorReach {
			continue
		}
		if at, _ := slices.BinarySearch(gaps, gap); at < MaxNeighbours {
			gaps = slices.Insert(gaps, at, gap)[:min(len(gaps)+1, MaxNeighbours)]
			copy(mirror.Neighbours[at+1:], mirror.Neighbours[at:])
			mirror.Neighbours[at] = o.ID
		}
	}
}

package scene

import (
	"errors"
	"fmt"

	"github.com/go-gl/mathgl/mgl64"
)

// Shape is the form of an Object. All but Model are intersected exactly, not tessellated.
type Shape uint8

// The shapes. Cones and cylinders stand along their own z axis, a cone with its apex up.
const (
	Sphere Shape = iota
	Box
	Cone
	Cylinder
	Model
)

// Object is one solid thing.
type Object struct {
	Name  string
	Shape Shape
	// Center is the middle of the object's bounding box.
	Center Vec3
	// Size is the full extent along the object's own axes. Round shapes take their diameter from
	// Size[0]. A model's mesh is stretched to fill it.
	Size Vec3
	// Rotation turns the object about the world's x, then y, then z axis, in degrees.
	Rotation Vec3
	// Rounding is the radius of a box's or a cylinder's edges.
	Rounding float64
	Material Material
	// Mesh is the surface of a Model. It keeps its own materials unless Tinted is set.
	Mesh   *Mesh
	Tinted bool
	// NoShadow lets direct light through, as suits the walls around a lit room.
	NoShadow bool
	// NoDarkening lets ambient light through. It saves time on trim that lies flat against a wall.
	NoDarkening bool
}

// Axes returns the object's own x, y and z axes in the world, as columns.
func (o *Object) Axes() mgl64.Mat3 {
	if o.Rotation == (Vec3{}) {
		return mgl64.Ident3()
	}
	r := o.Rotation.Mul(radiansPerDegree)
	return mgl64.Rotate3DZ(r[2]).Mul3(mgl64.Rotate3DY(r[1])).Mul3(mgl64.Rotate3DX(r[0]))
}

// Extent returns Size with a round shape's diameter filled in along the axes that it governs.
func (o *Object) Extent() Vec3 {
	switch o.Shape {
	case Sphere:
		return Vec3{o.Size[0], o.Size[0], o.Size[0]}
	case Cone, Cylinder:
		return Vec3{o.Size[0], o.Size[0], o.Size[2]}
	default:
		return o.Size
	}
}

func (o *Object) validate() error {
	size := o.Extent()
	smallest := 1e-6
	if o.Shape == Model {
		smallest = 0 // a mesh may be flat
	}
	switch {
	case o.Shape > Model:
		return fmt.Errorf("unknown shape %d", o.Shape)
	case o.Shape == Model && (o.Mesh == nil || o.Mesh.Triangles() == 0):
		return errors.New("a model needs a mesh with triangles")
	case !isPlace(o.Center) || !finite(o.Rotation[:]...):
		return errors.New("its position or rotation is not finite, or is too far away")
	case !within(smallest, MaxDistance, size[:]...):
		return fmt.Errorf("its size %v must be positive and at most %g m", size, MaxDistance)
	case !within(0, min(size[0], size[1], size[2])/2, o.Rounding):
		return fmt.Errorf("its rounding %g must be from 0 to half its shortest side", o.Rounding)
	}
	return o.Material.validate()
}

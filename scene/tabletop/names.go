package tabletop

import (
	"fmt"
	"slices"
	"strings"

	"github.com/lucasb-eyer/go-colorful"

	"github.com/sightline/sightline/scene"
)

// Shape is a kind of object, and what questions call it.
type Shape struct {
	Name, Plural string
	Solid        scene.Shape
	// Mesh is the surface of a scene.Model.
	Mesh *scene.Mesh
	// Proportions are the object's dimensions at a nominal size of 1.
	Proportions scene.Vec3
}

// Shapes returns the built-in shapes, in proportions that make them look about equally large.
func Shapes() []Shape {
	return []Shape{
		{Name: "cube", Plural: "cubes", Solid: scene.Box, Proportions: scene.Vec3{0.8, 0.8, 0.8}},
		{Name: "sphere", Plural: "spheres", Solid: scene.Sphere, Proportions: scene.Vec3{1, 1, 1}},
		{Name: "cone", Plural: "cones", Solid: scene.Cone, Proportions: scene.Vec3{1, 1, 1.15}},
		{Name: "cylinder", Plural: "cylinders", Solid: scene.Cylinder, Proportions: scene.Vec3{0.76, 0.76, 1}},
	}
}

// Color is a paint for objects.
type Color struct {
	Name   string
	Albedo scene.RGB
	// Lab is how the paint looks in these rooms: its mean CIELAB colour over many pictures.
	Lab [3]float64
}

// Colors returns the paints.
func Colors() []Color { return slices.Clone(colors) }

// Brown is dark and dull, and orange and red are vivid, so that neither passes for it in shade.
var colors = []Color{
	{"red", srgb(0xe01018), [3]float64{44, 60, 38}},
	{"green", srgb(0x1f9e2c), [3]float64{54, -46, 39}},
	{"blue", srgb(0x1450e0), [3]float64{39, 30, -65}},
	{"yellow", srgb(0xf5dc14), [3]float64{77, -7, 71}},
	{"purple", srgb(0x8a22b0), [3]float64{37, 50, -43}},
	{"orange", srgb(0xff8404), [3]float64{59, 34, 57}},
	{"pink", srgb(0xff8cc4), [3]float64{62, 42, -7}},
	{"cyan", srgb(0x08dcec), [3]float64{71, -33, -17}},
	{"brown", srgb(0x68421e), [3]float64{33, 10, 19}},
	{"gray", srgb(0x808284), [3]float64{52, 0, 0}},
}

// The places around the table.
const (
	on    = "on"
	under = "under"
	left  = "left"
	right = "right"
	front = "front"
)

// Locations returns the places where an object can be.
func Locations() []string { return []string{on, under, left, right, front} }

type size struct {
	name   string
	metres float64
}

var sizes = []size{{"small", 0.14}, {"medium", 0.18}, {"large", 0.23}}

type finish struct {
	name      string
	roughness float64
}

var finishes = []finish{{"matte", 0.85}, {"glossy", 0.22}}

// named is an entry of a list that files and flags refer to by name.
type named interface{ key() string }

func (s Shape) key() string  { return s.Name }
func (c Color) key() string  { return c.Name }
func (s size) key() string   { return s.name }
func (f finish) key() string { return f.name }

func keys[T named](list []T) []string {
	names := make([]string, len(list))
	for i, entry := range list {
		names[i] = entry.key()
	}
	return names
}

func find[T named](what, name string, list []T) (T, error) {
	for _, entry := range list {
		if entry.key() == name {
			return entry, nil
		}
	}
	var none T
	return none, oneOf(what, name, keys(list))
}

func oneOf(what, name string, names []string) error {
	if slices.Contains(names, name) {
		return nil
	}
	return fmt.Errorf("unknown %s %q: use one of %s", what, name, strings.Join(names, ", "))
}

// srgb converts 0xRRGGBB to a linear colour.
func srgb(hex uint32) scene.RGB {
	channel := func(shift int) float64 { return float64(hex>>shift&0xff) / 255 }
	r, g, b := colorful.Color{R: channel(16), G: channel(8), B: channel(0)}.LinearRgb()
	return roundVec(scene.RGB{r, g, b})
}

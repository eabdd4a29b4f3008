package trajectory

import (
	"cmp"
	"slices"
	"strings"

	"github.com/sightline/sightline/scene"
)

const (
	cuboid   = "cuboid"
	sphere   = "sphere"
	cone     = "cone"
	cylinder = "cylinder"
	large    = "large"
	rubber   = "rubber"
	metallic = "metallic"
)

// The vocabulary, in the order in which samplers draw from it.
var (
	shapeNames   = []string{cuboid, sphere, cone, cylinder}
	colorNames   = []string{"red", "green", "blue", "yellow", "purple", "brown", "black", "orange"}
	sizeNames    = []string{"small", "medium", large}
	textureNames = []string{rubber, metallic}
)

var (
	solids = map[string]scene.Shape{cuboid: scene.Box, sphere: scene.Sphere, cone: scene.Cone, cylinder: scene.Cylinder}
	sides  = map[string]float64{"small": 0.5, "medium": 0.75, large: 1}
	colors = map[string]scene.RGB{
		"red": {0.9, 0.08, 0.08}, "green": {0.114, 0.412, 0.078}, "blue": {0.165, 0.294, 0.843},
		"yellow": {1, 0.933, 0.2}, "purple": {0.506, 0.149, 0.753}, "brown": {0.213, 0.122, 0.041},
		"black": {0.005, 0.005, 0.005}, "orange": {0.75, 0.2, 0.05},
	}
)

// Attributes are the words that describe an object, such as small, red, metallic and cone.
type Attributes struct {
	Shape   string `json:"shape"`
	Color   string `json:"color"`
	Size    string `json:"size"`
	Texture string `json:"texture"`
}

// Describe returns the attributes that a name such as "red_metallic_cone_4" gives, wherever in it
// they stand. The others are empty.
func Describe(name string) Attributes {
	var a Attributes
	for _, part := range strings.FieldsFunc(name, func(r rune) bool { return strings.ContainsRune("_- .", r) }) {
		switch word := spell(part); {
		case slices.Contains(shapeNames, word):
			a.Shape = word
		case slices.Contains(colorNames, word):
			a.Color = word
		case slices.Contains(sizeNames, word):
			a.Size = word
		case slices.Contains(textureNames, word):
			a.Texture = word
		}
	}
	return a
}

// spell returns the one spelling of an attribute.
func spell(word string) string {
	if word = strings.ToLower(strings.TrimSpace(word)); word == "rod" {
		return cuboid
	}
	return word
}

// or fills the empty attributes from other.
func (a Attributes) or(other Attributes) Attributes {
	return Attributes{
		Shape: spell(cmp.Or(a.Shape, other.Shape)), Color: spell(cmp.Or(a.Color, other.Color)),
		Size: spell(cmp.Or(a.Size, other.Size)), Texture: spell(cmp.Or(a.Texture, other.Texture)),
	}
}

// object returns what the attributes stand for, at the origin.
func (a Attributes) object() Object {
	side := cmp.Or(sides[a.Size], 1)
	o := Object{Attributes: a, Extent: scene.Vec3{side, side, side}, Material: scene.Material{Color: colors[a.Color], Roughness: 0.8}}
	if a.Texture == metallic {
		o.Material.Roughness, o.Material.Metallic = 0.2, 1
	}
	return o
}

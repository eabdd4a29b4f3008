package tabletop

import (
	"math"
	"slices"

	"github.com/sightline/sightline/scene"
	"github.com/sightline/sightline/scene/asset"
)

// What fits in a bin and under the table, at a nominal size of 1.
const maxDiagonal, maxHeight = 1.15, 1.2

// maxModelYaw is how far a model may turn from facing the front, in degrees.
const maxModelYaw = 30

// AddModels adds a shape for each model, in place of the shapes that it replaces.
func (s *Settings) AddModels(models []asset.Model) {
	s.models, s.Shapes = append(slices.Clone(s.models), models...), slices.Clone(s.Shapes)
	for _, m := range models {
		s.Shapes = slices.DeleteFunc(s.Shapes, func(shape Shape) bool { return m.Replaces(shape.Name) })
	}
	s.Shapes = append(s.Shapes, shapesOf(models)...)
	weights := map[string]float64{}
	for name, weight := range s.ShapeWeights {
		if m := asset.Find(models, name); m != nil {
			name = m.Name
		}
		weights[name] += weight
	}
	s.ShapeWeights = weights
}

func shapesOf(models []asset.Model) []Shape {
	var shapes []Shape
	for _, m := range models {
		p := m.Proportions
		scale := m.Size * min(maxDiagonal/math.Hypot(p[0], p[1]), maxHeight/p[2])
		shapes = append(shapes, Shape{Name: m.Name, Plural: m.Plural, Solid: scene.Model, Mesh: m.Mesh, Proportions: p.Mul(scale)})
	}
	return shapes
}

// shownModels returns the models that some of the objects are.
func (s *Settings) shownModels(objects []Object) []asset.Model {
	return slices.DeleteFunc(slices.Clone(s.models), func(m asset.Model) bool {
		return !slices.ContainsFunc(objects, func(o Object) bool { return o.Shape == m.Name })
	})
}

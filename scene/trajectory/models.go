package trajectory

import (
	"slices"

	"github.com/sightline/sightline/scene"
	"github.com/sightline/sightline/scene/asset"
)

// AddModels lets the sampler draw models as shapes. If Shapes names some of them it stays as it is.
// Otherwise all of them join it, in place of the shapes that they replace.
func (s *Sampler) AddModels(models []asset.Model) {
	s.models = append(slices.Clone(s.models), models...)
	isModel := func(shape string) bool {
		return asset.Find(models, shape) != nil && !slices.Contains(shapeNames, spell(shape))
	}
	if slices.ContainsFunc(s.Shapes, isModel) {
		return
	}
	s.Shapes = slices.Clone(s.Shapes)
	for _, m := range models {
		s.Shapes = slices.DeleteFunc(s.Shapes, func(shape string) bool { return m.Replaces(spell(shape)) })
	}
	for _, m := range models {
		s.Shapes = append(s.Shapes, m.Name)
	}
}

// shapeCalled returns the one spelling of a shape's name, and whether there is such a shape.
func shapeCalled(name string, models []asset.Model) (string, bool) {
	if m := asset.Find(models, name); m != nil {
		return m.Name, true
	}
	return spell(name), slices.Contains(shapeNames, spell(name))
}

func allShapes(models []asset.Model) []string {
	names := slices.Clone(shapeNames)
	for _, m := range models {
		names = append(names, m.Name)
	}
	return names
}

// takeModel makes an object of a built-in size show the model of its shape, if there is one.
func (o *Object) takeModel(models []asset.Model) {
	if o.Model = asset.Find(models, o.Shape); o.Model != nil {
		side, p := o.Extent[0]*o.Model.Size, o.Model.Proportions
		o.Extent = scene.Vec3{round(side * p[1]), round(side * p[0]), round(side * p[2])}
	}
}

// wearModel gives a solid the object's model, whose front is turned from -y to face the start.
func (o *Object) wearModel(solid *scene.Object) {
	solid.Shape, solid.Mesh, solid.Tinted = scene.Model, o.Model.Mesh, true
	solid.Size[0], solid.Size[1], solid.Rotation[2] = o.Extent[1], o.Extent[0], -90
}

// models returns those that the scene shows, in order of appearance.
func (s *Scene) models() []asset.Model {
	var models []asset.Model
	for _, o := range s.Objects {
		if o.Model != nil && asset.Find(models, o.Model.Name) == nil {
			models = append(models, *o.Model)
		}
	}
	return models
}

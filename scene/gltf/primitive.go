package gltf

import (
	"fmt"
	"math"

	"github.com/sightline/sightline/scene"
)

// topology says which vertices make a primitive's triangles.
type topology struct {
	mode      int
	positions *elements
	indices   *elements // nil if the vertices come in order
	triangles int
}

// topology checks a primitive's indices and positions. Points and lines have no triangles.
func (r *reader) topology(p *primitive) (t topology, err error) {
	t.mode = orElse(p.Mode, modeTriangles)
	if t.mode < 0 || t.mode > modeFan {
		return t, fmt.Errorf("its mode %d is unknown", t.mode)
	}
	index, ok := p.Attributes["POSITION"]
	if !ok || t.mode < modeTriangles {
		return t, nil
	}
	if t.positions, err = r.accessor(index, "VEC3"); err != nil {
		return t, fmt.Errorf("POSITION: %w", err)
	}
	corners := t.positions.count
	if p.Indices != nil {
		if t.indices, err = r.accessor(*p.Indices, "SCALAR"); err != nil {
			return t, fmt.Errorf("indices: %w", err)
		}
		corners, err = t.indices.count, t.indices.checkIndices()
	}
	switch {
	case t.positions.data == nil && t.positions.replaced == nil:
		// All its vertices are at the origin.
	case t.mode == modeTriangles:
		t.triangles = corners / 3
	default:
		t.triangles = max(corners-2, 0)
	}
	return t, err
}

// corners returns where triangle i finds its vertices in the list of indices, anticlockwise.
func (t topology) corners(i int) [3]int {
	switch t.mode {
	case modeStrip:
		return [3]int{i, i + 1 + i%2, i + 2 - i%2}
	case modeFan:
		return [3]int{i + 1, i + 2, 0}
	default:
		return [3]int{3 * i, 3*i + 1, 3*i + 2}
	}
}

// compact returns the triangles, renumbered to index the list of the vertices that they use.
// Many primitives may each use a little of one long accessor.
func (r *reader) compact(t topology) (triangles [][3]uint32, used []int, err error) {
	if missing := t.positions.count - len(r.renumbering); missing > 0 {
		r.renumbering = append(r.renumbering, make([]uint32, missing)...)
	}
	triangles = make([][3]uint32, t.triangles)
	for i := range triangles {
		for c, vertex := range t.corners(i) {
			if t.indices != nil {
				index := t.indices.at(vertex)[0]
				if index >= float64(t.positions.count) {
					return nil, nil, fmt.Errorf("index %.0f is out of range for its %d vertices", index, t.positions.count)
				}
				vertex = int(index)
			}
			if r.renumbering[vertex] == 0 {
				used = append(used, vertex)
				r.renumbering[vertex] = uint32(len(used))
			}
			triangles[i][c] = r.renumbering[vertex] - 1
		}
	}
	for _, vertex := range used {
		r.renumbering[vertex] = 0
	}
	return triangles, used, nil
}

// part decodes a primitive, in the axes of its node.
func (r *reader) part(p *primitive) (part scene.Part, err error) {
	t, err := r.topology(p)
	if err != nil || t.triangles == 0 {
		return part, err
	}
	var used []int
	if part.Triangles, used, err = r.compact(t); err != nil {
		return part, err
	}
	// attribute decodes the used vertices of an attribute, if the primitive has it.
	attribute := func(name string, types ...string) [][3]float32 {
		index, ok := p.Attributes[name]
		if !ok || err != nil {
			return nil
		}
		var values [][3]float32
		if values, err = r.gather(index, types, t.positions.count, used); err != nil {
			err = fmt.Errorf("%s: %w", name, err)
		}
		return values
	}
	use, err := r.dress(&part, p.Material)
	part.Positions = attribute("POSITION", "VEC3")
	part.Normals = attribute("NORMAL", "VEC3")
	part.Colors = attribute("COLOR_0", "VEC3", "VEC4")
	for i, c := range part.Colors {
		part.Colors[i] = [3]float32{unit(c[0]), unit(c[1]), unit(c[2])}
	}
	if part.Texture != nil {
		if part.UVs = use.mapUVs(attribute(use.attribute(), "VEC2")); len(part.UVs) == 0 {
			part.Texture = nil
		}
	}
	return part, err
}

// gather returns up to three components of some of an accessor's elements.
func (r *reader) gather(index int, types []string, count int, used []int) ([][3]float32, error) {
	e, err := r.accessor(index, types...)
	if err != nil {
		return nil, err
	}
	if e.count < count {
		return nil, fmt.Errorf("it has %d elements for %d vertices", e.count, count)
	}
	values := make([][3]float32, len(used))
	for i, vertex := range used {
		v := e.at(vertex)
		values[i] = [3]float32{float32(v[0]), float32(v[1]), float32(v[2])}
	}
	return values, nil
}

// mesh decodes a mesh's primitives that have triangles.
func (r *reader) mesh(index int) ([]scene.Part, error) {
	if parts, ok := r.meshes[index]; ok {
		return parts, nil
	}
	var parts []scene.Part
	for i := range r.Meshes[index].Primitives {
		part, err := r.part(&r.Meshes[index].Primitives[i])
		if err != nil {
			return nil, at("meshes", index, at("primitives", i, err))
		}
		if len(part.Triangles) > 0 {
			parts = append(parts, part)
		}
	}
	r.meshes[index] = parts
	return parts, nil
}

// unit clamps to 0..1, and takes NaN for 0.
func unit[F float32 | float64](v F) F {
	if math.IsNaN(float64(v)) {
		return 0
	}
	return min(max(v, 0), 1)
}

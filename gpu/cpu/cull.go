package cpu

import "github.com/sightline/sightline/gpu/internal/stage"

// An occluder's effects on a tile: bit k says that it may shadow light k.
const (
	allLights = 0xf
	darkens   = 0x10
)

// penumbraMargin allows for the corners of soft shadows, which reach further than their sides.
const penumbraMargin = 1.5

type occluder struct {
	*stage.Object
	effects int32
}

// culler tests all objects of a stage, a lane each, against the box around some visible points.
type culler struct {
	x, y, z, halfX, halfY, halfZ, reach []float32
	shadows, effects                    []int32

	center, half vec3
	// The light being tested, as seen from center. Its penumbra grows by spread a metre, up to widest.
	toLight                  vec3
	distance, spread, widest float32
	bit                      int32
}

func (c *culler) load(st *stage.Stage) {
	n := roundUp(len(st.Objects), vectorLanes)
	for _, column := range []*[]float32{&c.x, &c.y, &c.z, &c.halfX, &c.halfY, &c.halfZ, &c.reach} {
		*column = stage.Resize(*column, n)
		clear(*column)
	}
	c.shadows, c.effects = stage.Resize(c.shadows, n), stage.Resize(c.effects, n)
	clear(c.effects)
	for i := range st.Objects {
		o := &st.Objects[i]
		c.x[i], c.y[i], c.z[i], c.halfX[i], c.halfY[i], c.halfZ[i] = o.Center.X, o.Center.Y, o.Center.Z, o.Bound.X, o.Bound.Y, o.Bound.Z
		c.reach[i], c.shadows[i] = o.Reach, o.Shadows
	}
}

// relative returns where an object is from the points' box, and the sum of the two boxes.
func (c *culler) relative(i int) (offset, half vec3) {
	return v3(c.x[i], c.y[i], c.z[i]).Sub(c.center), v3(c.halfX[i], c.halfY[i], c.halfZ[i]).Add(c.half)
}

//vectorize:kernel narrow
func mayDarken(c *culler, i int) {
	offset, half := c.relative(i)
	gap := max3(abs3(offset).Sub(half), splat(0))
	if gap.Dot(gap) < square(c.reach[i]) {
		c.effects[i] |= darkens
	}
}

//vectorize:kernel narrow
func mayShadow(c *culler, i int) {
	offset, half := c.relative(i)
	farthest := fmin(offset.Dot(c.toLight)+half.Dot(abs3(c.toLight)), (offset.Z+half.Z)/fmax(c.toLight.Z-c.spread, tiny))
	penumbra := penumbraMargin * clamp(c.spread*farthest, 0, c.widest)
	enter, exit := slabs(offset.Scale(-1), c.toLight, half.Add(splat(penumbra)))
	if enter <= exit && exit > 0 && enter < c.distance && c.shadows[i] != 0 {
		c.effects[i] |= c.bit
	}
}

// cullBox marks the objects that can shadow or darken a point between lo and hi.
func (w *worker) cullBox(lo, hi vec3) {
	c, view := &w.culler, &w.stage.View
	c.center, c.half = lo.Add(hi).Scale(0.5), hi.Sub(lo).Scale(0.5)
	if !w.stage.Draft {
		w.mayDarken(c, len(c.effects))
	}
	for k := range view.Lights {
		light := &view.Light[k]
		if light.Shadows == 0 {
			continue
		}
		c.toLight, c.distance, c.spread, c.widest, c.bit = light.Place, miss, light.Radius, miss, 1<<k
		if light.Lamp > 0 {
			c.distance = fmax(length(light.Place.Sub(c.center)), 1e-3)
			c.toLight = light.Place.Sub(c.center).Scale(1 / c.distance)
			c.spread, c.widest = light.Radius/fmax(c.distance-length(c.half), 1e-3), light.Radius
		}
		w.mayShadow(c, len(c.effects))
	}
}

// takeOccluders appends the objects that were marked, and clears the marks.
func (w *worker) takeOccluders(list []occluder) []occluder {
	for i, effects := range w.culler.effects[:len(w.stage.Objects)] {
		if effects != 0 {
			list = append(list, occluder{&w.stage.Objects[i], effects})
			w.culler.effects[i] = 0
		}
	}
	return list
}

// tileBox returns the box around the points that a tile can show, given the least and greatest
// depth along its top edge and along its bottom edge.
func tileBox(view *stage.View, x, y int, top, bottom [2]float32) (lo, hi vec3) {
	lo, hi = splat(miss), splat(-miss)
	for side, depths := range [2][2]float32{top, bottom} {
		left := rayThrough(view, float32(x)-0.5, float32(y+side*stage.Tile)-0.5)
		right := left.Add(view.Right.Scale(stage.Tile))
		least, most := min3(left, right), max3(left, right)
		lo = min3(lo, min3(least.Scale(depths[0]), least.Scale(depths[1])))
		hi = max3(hi, max3(most.Scale(depths[0]), most.Scale(depths[1])))
	}
	return lo.Add(view.Eye), hi.Add(view.Eye)
}

// groundBox returns the box around the ground that a tile can show, and whether the ground would
// fill some or all of the tile were there no objects.
func groundBox(view *stage.View, x, y int) (lo, hi vec3, some, all bool) {
	top, bottom := rayThrough(view, 0, float32(y)-0.5).Z, rayThrough(view, 0, float32(y+stage.Tile)-0.5).Z
	if view.GroundHalf == 0 || view.Eye.Z <= 0 || fmin(top, bottom) >= 0 {
		return lo, hi, false, false
	}
	horizon := length(view.Eye) + 2*view.GroundHalf
	far, near := fmin(view.Eye.Z/fmax(-top, tiny), horizon), fmin(view.Eye.Z/fmax(-bottom, tiny), horizon)
	lo, hi = tileBox(view, x, y, [2]float32{far, far}, [2]float32{near, near})
	lo.Z, hi.Z = 0, 0
	return lo, hi, true, fmax(far, near) < horizon && largest(max3(abs3(lo), abs3(hi))) < view.GroundHalf
}

package cpu

import (
	"slices"

	"github.com/sightline/sightline/gpu/internal/stage"
	"github.com/sightline/sightline/scene"
)

// reflectionBlur is how much more than a pixel a reflected sample stands for.
const reflectionBlur = 8

// trace finds the nearer of an object and what samples 0 to n have hit so far.
func (w *worker) trace(o *stage.Object, s *samples, n int) {
	switch scene.Shape(o.Shape) {
	case scene.Box:
		w.intersectBox(o, s, n)
	case scene.Model:
		w.intersectModel(o, s, n)
	default:
		w.intersectRound(o, s, n)
	}
}

// show adds an object to those that the samples have hit.
func (w *worker) show(id int32) {
	if o := &w.stage.Objects[id-1]; !slices.Contains(w.shown, o) {
		w.shown = append(w.shown, o)
	}
}

// shade colours the first n of the worker's samples, which have hit the shown objects.
func (w *worker) shade(n int, shown []*stage.Object, nearby []occluder) {
	view, s := &w.stage.View, &w.samples
	w.light(s, n, shown, nearby)
	for _, o := range shown {
		if o.Mirror != 0 && !w.stage.Draft {
			w.reflectIn(o, n)
		}
	}
	w.atmosphere(view, s, n)
	w.develop(s, n)
}

// reflectIn adds what a mirror shows: its neighbours, the ground with its own shadow, and the sky.
func (w *worker) reflectIn(o *stage.Object, n int) {
	view, mirrored := &w.stage.View, &w.mirrored
	w.bounce(view, o, &w.samples, mirrored, n)
	neighbours := make([]*stage.Object, 0, stage.MaxNeighbours)
	for _, id := range o.Neighbours {
		if id != 0 {
			neighbours = append(neighbours, &w.stage.Objects[id-1])
			w.trace(&w.stage.Objects[id-1], mirrored, n)
		}
	}
	w.light(mirrored, n, neighbours, []occluder{{o, darkens | allLights*o.Shadows}})
	w.atmosphere(view, mirrored, n)
	w.mirror(view, o, &w.samples, mirrored, n)
}

// light finds the samples' surfaces, and lights them.
func (w *worker) light(s *samples, n int, candidates []*stage.Object, nearby []occluder) {
	view := &w.stage.View
	w.locate(view, s, n)
	for _, o := range candidates {
		w.resolve(o, s, n)
	}
	for _, near := range nearby {
		switch {
		case near.effects&darkens == 0:
		case near.Disc == 0:
			w.occludeBox(near.Object, s, n)
		default:
			w.occludeRound(near.Object, s, n)
		}
	}
	w.ambient(view, s, n)
	for k := range view.Lights {
		light := &view.Light[k]
		w.faceLight(light, s, n)
		for _, near := range nearby {
			if near.effects>>k&light.Shadows != 0 {
				w.shadow(near.Object, s, n)
			}
		}
		w.illuminate(light, s, n)
	}
}

// resolve gives the samples that hit an object its surface.
func (w *worker) resolve(o *stage.Object, s *samples, n int) {
	switch {
	case scene.Shape(o.Shape) == scene.Model:
		w.surfaceModel(o, s, n)
	case o.Disc == 0:
		w.surfaceBox(o, s, n)
	default:
		w.surfaceRound(o, s, n)
	}
	switch view := &w.stage.View; scene.Pattern(o.Pattern) {
	case scene.Wood:
		w.decorateWood(view, o, s, n)
	case scene.Planks:
		w.decoratePlanks(view, o, s, n)
	case scene.Tile:
		w.decorateTile(view, o, s, n)
	case scene.Plaster:
		w.decoratePlaster(view, o, s, n)
	}
}

func (w *worker) shadow(o *stage.Object, s *samples, n int) {
	switch scene.Shape(o.Shape) {
	case scene.Sphere:
		w.shadowSphere(o, s, n)
	case scene.Box:
		w.shadowBox(o, s, n)
	case scene.Model:
		w.shadowModel(o, s, n)
	default:
		w.shadowRound(o, s, n)
	}
}

package cpu

import (
	"github.com/sightline/sightline/gpu/frame"
	"github.com/sightline/sightline/gpu/internal/stage"
)

// worker is the memory that rendering one frame needs. It is reused, so frames allocate nothing.
type worker struct {
	// The lanes come first, where the allocator aligns them for vectors.
	samples, mirrored samples
	rounds            [len(edgeSamples)]round
	modelRays         modelRays
	packet            packet
	corner            corner
	depths            depths

	path
	stage   stage.Stage
	tiles   []patch
	across  int
	color   plane
	tallies []stage.Tally
	// ids is the frame's, or spareIDs if only contrast needs them, or else empty.
	ids, spareIDs []uint16

	shown   []*stage.Object // the objects that the samples have hit
	culler  culler
	cross   cross
	quad    quad
	runs    [][2]int
	edges   []edgeList      // for each tile of a row
	sums    [lanes]colorSum // of the pixels that take a second round
	refined []refinement
	reached []bool
	topmost []uint16 // the last figure painted on each pixel
	spans   []span
}

func (w *worker) begin(into *frame.Frame) {
	st := &w.stage
	st.Prepare(into)
	across, down := st.Tiles()
	w.tiles, w.across = stage.Resize(w.tiles, across*down), across
	for i, t := range w.tiles {
		w.tiles[i] = patch{candidates: t.candidates[:0], nearby: t.nearby[:0]}
	}
	w.color.resize(st.Width, st.Height)
	w.tallies = stage.Resize(w.tallies, 1+len(into.Objects))
	clear(w.tallies)
	if w.ids = into.IDs; len(w.ids) == 0 && st.Want&frame.Contrast != 0 {
		w.spareIDs = stage.Resize(w.spareIDs, st.Width*st.Height)
		w.ids = w.spareIDs
	}
	clear(w.ids)
}

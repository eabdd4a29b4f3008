package viewer

import (
	"fmt"
	"math"
	"slices"

	"github.com/sightline/sightline/scene"
	"github.com/sightline/sightline/scene/trajectory"
)

// walk is a scene whose moves can be changed, and a place among its frames.
type walk struct {
	trajectory.Scene
	frame int
	// edits lead from the run's own moves to the present ones.
	edits []edit
}

// edit is a change to a walk, with what it takes to undo it: the moves that followed frame.
type edit struct {
	frame   int
	dropped []trajectory.Move
}

func (w *walk) camera() scene.Camera { return w.Cameras()[w.frame] }

// seek goes to a frame, or the nearest that there is.
func (w *walk) seek(frame int) { w.frame = min(max(frame, 0), len(w.Moves)) }

// move makes a move from the present frame, in place of all that followed it.
func (w *walk) move(m trajectory.Move) error {
	if w.frame+1 >= trajectory.MaxFrames {
		return fmt.Errorf("a run has at most %d frames", trajectory.MaxFrames)
	}
	w.edits = append(w.edits, edit{w.frame, slices.Clone(w.Moves[w.frame:])})
	w.Moves = append(slices.Clip(w.Moves[:w.frame]), m)
	w.frame++
	return nil
}

// undo takes back the last move, and reports whether there was one.
func (w *walk) undo() bool {
	if len(w.edits) == 0 {
		return false
	}
	last := w.edits[len(w.edits)-1]
	w.Moves, w.frame = slices.Concat(w.Moves[:last.frame], last.dropped), last.frame
	w.edits = w.edits[:len(w.edits)-1]
	return true
}

// underfoot returns the name of an object whose footprint the camera is in, or "".
func (w *walk) underfoot() string {
	at := w.camera().Position
	for _, o := range w.Objects {
		if math.Abs(at[0]-o.X) <= o.Extent[0]/2 && math.Abs(at[1]-o.Y) <= o.Extent[1]/2 {
			return o.Name
		}
	}
	return ""
}

// A flying camera's step in metres, its turn in degrees, and the least height that it keeps.
const flyStep, flyTurn, flyFloor = 0.25, 5, 0.1

// flight is a change to a flying camera, in steps and turns.
type flight struct{ ahead, right, up, yaw, pitch float64 }

func (f flight) apply(c *scene.Camera) {
	sin, cos := math.Sincos(c.Yaw * math.Pi / 180)
	c.Position[0] += flyStep * (f.ahead*cos + f.right*sin)
	c.Position[1] += flyStep * (f.ahead*sin - f.right*cos)
	c.Position[2] = max(c.Position[2]+flyStep*f.up, flyFloor)
	c.Yaw += flyTurn * f.yaw
	c.Pitch = min(max(c.Pitch+flyTurn*f.pitch, -90), 90)
}

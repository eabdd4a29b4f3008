package viewer

import (
	"fmt"
	"slices"

	"github.com/sightline/sightline/scene/trajectory"
)

// binding is what some keys do. One without help is not listed on screen.
type binding struct {
	keys []string
	help string
	do   func(*Viewer)
}

func bind(help string, do func(*Viewer), keys ...string) binding { return binding{keys, help, do} }

// The keys, in the rows in which the screen lists them.
var (
	frameKeys = []binding{
		bind("next frame", func(v *Viewer) { v.step(1) }, "Space", "N", "PageDown"),
		bind("previous frame", func(v *Viewer) { v.step(-1) }, "B", "P", "PageUp"),
		bind("first", func(v *Viewer) { v.step(-trajectory.MaxFrames) }, "Home"),
		bind("last", func(v *Viewer) { v.step(trajectory.MaxFrames) }, "End"),
		bind("colour or IDs", func(v *Viewer) { v.showIDs, v.showMap = !v.showIDs, false }, "I", "Tab"),
		bind("numbers", func(v *Viewer) { v.hideNumbers = !v.hideNumbers }, "L"),
		bind("map", func(v *Viewer) { v.showMap = !v.showMap }, "M"),
		bind("quit", (*Viewer).quit, "Esc", "Q", "Close"),
		bind("", func(v *Viewer) { v.scroll -= 3 }, "WheelUp"),
		bind("", func(v *Viewer) { v.scroll += 3 }, "WheelDown"),
	}
	walkKeys = []binding{
		bind("step 1 m", walking(trajectory.Straight), "↑", "Up", "W"),
		bind("turn left", walking(trajectory.Left), "←", "Left", "A"),
		bind("turn right", walking(trajectory.Right), "→", "Right", "D"),
		bind("undo", (*Viewer).undo, "↓", "Down", "S", "Backspace"),
		bind("undo all", (*Viewer).undoAll, "R"),
		bind("save as a new run", func(v *Viewer) { v.saving = true }, "Enter"),
		bind("fly", func(v *Viewer) { v.flying, v.showMap = new(v.walk.camera()), false }, "F"),
	}
	flyKeys = []binding{
		bind("ahead", flying(flight{ahead: 1}), "W"),
		bind("back", flying(flight{ahead: -1}), "S"),
		bind("left", flying(flight{right: -1}), "A"),
		bind("right", flying(flight{right: 1}), "D"),
		bind("rise", flying(flight{up: 1}), "E"),
		bind("sink", flying(flight{up: -1}), "C"),
		bind("look", flying(flight{yaw: 1}), "Arrows", "Left"),
		bind("", flying(flight{yaw: -1}), "Right"),
		bind("", flying(flight{pitch: 1}), "Up"),
		bind("", flying(flight{pitch: -1}), "Down"),
		bind("return to the walk", func(v *Viewer) { v.flying = nil }, "F"),
		bind("", func(v *Viewer) { v.warn("A flight cannot be saved. F returns to the walk.") }, "Enter"),
	}
)

// bindings returns the keys that work now. The screen shows the first name of each.
func (v *Viewer) bindings() [2][]binding {
	if v.flying != nil {
		return [2][]binding{frameKeys, flyKeys}
	}
	return [2][]binding{frameKeys, walkKeys}
}

func (v *Viewer) press(key string) {
	for _, row := range v.bindings() {
		for _, b := range row {
			if slices.Contains(b.keys, key) {
				v.presses++
				v.message, v.warning = "", false
				b.do(v)
				return
			}
		}
	}
}

func (v *Viewer) step(frames int) {
	before := v.walk.frame
	if v.walk.seek(before + frames); v.walk.frame == before && frames == 1 && v.flying == nil {
		v.message = "This is the last frame. The arrow keys walk on from here."
	}
	v.flying = nil
}

func walking(move trajectory.Move) func(*Viewer) {
	return func(v *Viewer) {
		leaves := v.walk.frame < len(v.walk.Moves)
		if err := v.walk.move(move); err != nil {
			v.warn("The walk cannot go on: %v.", err)
		} else if name := v.walk.underfoot(); name != "" {
			v.warn("The walk passes over %s here, which a generated one would not.", name)
		} else if leaves {
			v.message = fmt.Sprintf("Your walk branches off at frame %d. Undo brings the later frames back.", v.walk.frame-1)
		}
	}
}

func flying(f flight) func(*Viewer) { return func(v *Viewer) { f.apply(v.flying) } }

func (v *Viewer) undo() {
	if !v.walk.undo() {
		v.message = "There is no move of yours to undo. B goes to the previous frame."
	}
}

func (v *Viewer) undoAll() {
	if v.confirmed("undo all", "Your walk is not saved. R again discards it; Enter saves it.") {
		v.walk = walk{Scene: *v.source.Scene}
	}
}

func (v *Viewer) quit() {
	v.flying = nil
	v.done = v.confirmed("quit", "Your walk is not saved. Esc again quits without it; Enter saves it.")
}

// confirmed reports whether an action that discards the walk may go ahead: either nothing would be
// lost, or the key before this one asked for the same.
func (v *Viewer) confirmed(action, warning string) bool {
	if !v.unsaved() || v.asked == (request{action, v.presses - 1}) {
		return true
	}
	v.asked = request{action, v.presses}
	v.warn("%s", warning)
	return false
}

// request is an action, and the number of the key press that asked for it.
type request struct {
	action string
	press  int
}

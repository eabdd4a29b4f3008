package scene

import "errors"

// Light is a sun, if it has a Direction, and otherwise a lamp at Position.
type Light struct {
	// Direction points towards a sun. Its length does not matter.
	Direction Vec3
	Position  Vec3
	// Color is how bright a white surface facing the light is; for a lamp, at a distance of 1 m,
	// falling with the square of the distance.
	Color RGB
	// Radius softens shadows and widens highlights: radians for a sun, metres for a lamp.
	Radius float64
	// NoShadow makes it a fill light, which reaches everything that faces it.
	NoShadow bool
}

// Ambient is light from all around, dimmed near other surfaces. Above and Below are how bright a
// white surface is when it faces straight up and straight down.
type Ambient struct {
	Above, Below RGB
}

func (l Light) validate() error {
	switch {
	case !isPlace(l.Direction) || !isPlace(l.Position):
		return errors.New("its direction or position is not finite, or is too far away")
	case !isLight(l.Color):
		return errors.New("its colour must be finite and not negative")
	case !within(0, MaxDistance, l.Radius):
		return errors.New("its radius must be finite and not negative")
	}
	return nil
}

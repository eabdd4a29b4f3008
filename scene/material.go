package scene

import (
	"errors"
	"fmt"
)

// Pattern is a procedural texture. Patterns are fixed to the object, and fade where they would be
// finer than a pixel, so they never shimmer.
type Pattern uint8

// The patterns, and what Material.Scale means for each.
const (
	Plain   Pattern = iota
	Wood            // grain along the object's x axis, in Accent; Scale is the width of a band of grain
	Planks          // boards of Wood along x, each of its own tone; Scale is a board's width
	Tile            // squares with joints in Accent; Scale is a tile's side
	Plaster         // soft clouds of Accent; Scale is a cloud's width
)

// Material says how a surface reflects light.
type Material struct {
	Color RGB
	// Roughness runs from 0, a mirror finish, to 1, matte.
	Roughness float64
	// Metallic runs from 0 to 1. Above a half, the surface mirrors its neighbours.
	Metallic float64
	// Glow is light of the surface's own, as a multiple of its colour. It lights nothing else.
	Glow    float64
	Pattern Pattern
	Accent  RGB
	Scale   float64
}

func (m Material) validate() error {
	switch {
	case !within(0, 1, m.Color[:]...) || !within(0, 1, m.Accent[:]...):
		return errors.New("its colour components must be from 0 to 1")
	case !within(0, 1, m.Roughness, m.Metallic):
		return errors.New("its roughness and metallic must be from 0 to 1")
	case !within(0, 1e6, m.Glow):
		return errors.New("its glow must be finite and not negative")
	case m.Pattern > Plaster:
		return fmt.Errorf("unknown pattern %d", m.Pattern)
	case m.Pattern != Plain && !within(1e-4, MaxDistance, m.Scale):
		return errors.New("its pattern needs a positive scale")
	}
	return nil
}

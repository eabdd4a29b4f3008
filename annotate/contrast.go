package annotate

import (
	"math"

	"github.com/lucasb-eyer/go-colorful"

	"github.com/sightline/sightline/gpu/frame"
)

// Lab is a CIELAB colour under D65, with L from 0 to 100.
type Lab = [3]float64

// DeltaE is a formula for the difference between two colours.
type DeltaE func(a, b Lab) float64

// CIE76 is the straight distance between two colours.
func CIE76(a, b Lab) float64 { return math.Hypot(a[0]-b[0], math.Hypot(a[1]-b[1], a[2]-b[2])) }

// CIEDE2000 is nearer to perception than CIE76, and much smaller between vivid colours.
func CIEDE2000(a, b Lab) float64 {
	convert := func(c Lab) colorful.Color { return colorful.Lab(c[0]/100, c[1]/100, c[2]/100) }
	return 100 * convert(a).DistanceCIEDE2000(convert(b))
}

// Contrast returns how much an object differs from the background around it, in a frame that was
// rendered with frame.Contrast. It is 0 if the object or its background is not in view.
func Contrast(m frame.Measurement, formula DeltaE) float64 {
	if m.Pixels == 0 || m.Surround == 0 {
		return 0
	}
	return formula(m.Lab, m.SurroundLab)
}

// Nameability says how safely a colour goes by the name of palette[own]. It returns the nearest
// other entry, and how much farther away that is in CIE76; a negative lead means it is nearer.
// Without another entry, rival is -1 and lead is infinite.
func Nameability(color Lab, palette []Lab, own int) (rival int, lead float64) {
	rival, nearest := -1, math.Inf(1)
	for i, entry := range palette {
		if d := CIE76(color, entry); i != own && d < nearest {
			rival, nearest = i, d
		}
	}
	return rival, nearest - CIE76(color, palette[own])
}

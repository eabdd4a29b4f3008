// Package annotate turns a frame's measurements into the facts that datasets store: visibility,
// left-to-right order, relations and contrast.
package annotate

import (
	"math"

	"github.com/sightline/sightline/gpu/frame"
)

// Visibility is the per-object record that all datasets store, under the same keys.
type Visibility struct {
	Pixels           int `json:"pixels"`
	UnoccludedPixels int `json:"unoccluded_pixels"`
	// Occlusion is 1 - Pixels/UnoccludedPixels, and 0 for an object outside the frame.
	Occlusion float64 `json:"occlusion"`
	Truncated bool    `json:"truncated"`
	// BBox is x0, y0, x1, y1, inclusive. It and Centroid are nil for a wholly hidden object.
	BBox     *[4]int     `json:"bbox,omitempty"`
	Centroid *[2]float64 `json:"centroid,omitempty"`
}

// Measure returns the stored form of a measurement.
func Measure(m frame.Measurement) Visibility {
	v := Visibility{Pixels: m.Pixels, UnoccludedPixels: m.Unoccluded, Truncated: m.Truncated}
	if m.Unoccluded > 0 {
		v.Occlusion = Round(1-float64(m.Pixels)/float64(m.Unoccluded), 4)
	}
	if m.Pixels > 0 {
		v.BBox = &m.Box
		v.Centroid = &[2]float64{Round(m.Centroid[0], 2), Round(m.Centroid[1], 2)}
	}
	return v
}

// Round rounds to a number of decimals, and never returns a negative zero. Stored numbers are
// rounded so that their last bits, which vary between processors, reach no file.
func Round(v float64, decimals int) float64 {
	scale := math.Pow10(decimals)
	if v = math.Round(v*scale) / scale; v == 0 {
		return 0
	}
	return v
}

package annotate_test

import (
	"math"
	"testing"

	"github.com/sightline/sightline/annotate"
	"github.com/sightline/sightline/gpu/frame"
)

func TestContrast(t *testing.T) {
	// The first pair of Sharma, Wu and Dalal's test data for CIEDE2000.
	m := frame.Measurement{Pixels: 9, Surround: 9, Lab: annotate.Lab{50, 2.6772, -79.7751}, SurroundLab: annotate.Lab{50, 0, -82.7485}}
	if got := annotate.Contrast(m, annotate.CIEDE2000); math.Abs(got-2.0425) > 1e-3 {
		t.Errorf("CIEDE2000 = %g, want 2.0425", got)
	}
	if got := annotate.Contrast(m, annotate.CIE76); math.Abs(got-4.0011) > 1e-3 {
		t.Errorf("CIE76 = %g, want 4.0011", got)
	}
	m.Surround = 0
	if got := annotate.Contrast(m, annotate.CIE76); got != 0 {
		t.Errorf("an object with no background around it has a contrast of %g, want 0", got)
	}
}

func TestNameability(t *testing.T) {
	palette := []annotate.Lab{{0, 0, 0}, {50, 0, 0}, {100, 0, 0}}
	for _, test := range []struct {
		lightness float64
		rival     int
		lead      float64
	}{{60, 2, 30}, {45, 0, 40}, {80, 2, -10}} {
		if rival, lead := annotate.Nameability(annotate.Lab{test.lightness}, palette, 1); rival != test.rival || lead != test.lead {
			t.Errorf("L = %g: rival %d with a lead of %g, want %d and %g", test.lightness, rival, lead, test.rival, test.lead)
		}
	}
}

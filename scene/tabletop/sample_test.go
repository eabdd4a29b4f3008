package tabletop

import (
	"errors"
	"math"
	"strings"
	"testing"

	"github.com/google/go-cmp/cmp"
	"github.com/google/go-cmp/cmp/cmpopts"

	"github.com/sightline/sightline/scene"
)

func mustSample(t *testing.T, settings Settings, index, attempt int) *Scene {
	t.Helper()
	s, err := Sample(settings, 0, index, attempt)
	if err != nil {
		t.Fatal(err)
	}
	return s
}

func TestAttemptsKeepTheObjectsAndChangeTheRest(t *testing.T) {
	first, again, second := mustSample(t, DefaultSettings(), 3, 0), mustSample(t, DefaultSettings(), 3, 0), mustSample(t, DefaultSettings(), 3, 1)
	if diff := cmp.Diff(first, again); diff != "" {
		t.Errorf("the same attempt differs:\n%s", diff)
	}
	if diff := cmp.Diff(first.Objects, second.Objects, cmpopts.IgnoreFields(Object{}, "Position", "Dimensions", "Yaw")); diff != "" {
		t.Errorf("another attempt has other objects:\n%s", diff)
	}
	if first.Views[0] == second.Views[0] || first.Room.Max == second.Room.Max {
		t.Error("another attempt has the same camera or room")
	}
}

func TestObjectsAreApartInTheirPlacesAndInTheRoom(t *testing.T) {
	for name, change := range map[string]func(*Settings){
		"default":   func(*Settings) {},
		"crowded":   func(s *Settings) { s.MinObjects, s.MaxObjects = 64, 64 },
		"all under": func(s *Settings) { s.MinObjects, s.Locations = 20, []string{under} },
		"all left":  func(s *Settings) { s.MinObjects, s.Locations = 20, []string{left} },
		"just one":  func(s *Settings) { s.MinObjects, s.MaxObjects, s.Views = 1, 1, 1 },
		"portrait":  func(s *Settings) { s.Width, s.Height = 400, 700 },
	} {
		t.Run(name, func(t *testing.T) {
			settings := DefaultSettings()
			change(&settings)
			for index := range 5 {
				s := mustSample(t, settings, index, 0)
				if _, err := s.World(); err != nil || len(s.Objects) < settings.MinObjects || len(s.Objects) > settings.MaxObjects {
					t.Fatalf("%d objects, %v", len(s.Objects), err)
				}
				checkLayout(t, s)
			}
		})
	}
}

func checkLayout(t *testing.T, s *Scene) {
	t.Helper()
	radius := func(o Object) float64 {
		if o.Shape == "cube" {
			return o.Dimensions[0] / math.Sqrt2
		}
		return o.Dimensions[0] / 2
	}
	inRoom := func(p scene.Vec3) bool {
		return p[0] > s.Room.Min[0] && p[0] < s.Room.Max[0] && p[1] > s.Room.Min[1] && p[1] < s.Room.Max[1] && p[2] < s.Room.Max[2]
	}
	half := s.Table.Dimensions.Mul(0.5)
	for i, a := range s.Objects {
		x, y, r := a.Position[0], a.Position[1], radius(a)
		withinX, withinY := math.Abs(x)+r < half[0], math.Abs(y)+r < half[1]
		inPlace := map[string]bool{
			on: withinX && withinY, under: withinX && withinY, front: withinX && y+r < -half[1]-frontGap,
			left: withinY && x+r < -half[0]-sideGap, right: withinY && x-r > half[0]+sideGap,
		}
		base := map[string]float64{on: s.Table.Dimensions[2]}[a.Location]
		if !inPlace[a.Location] || !inRoom(a.Position) || math.Abs(a.Position[2]-a.Dimensions[2]/2-base) > 1e-3 {
			t.Errorf("%+v is not in its place around a table of %v", a, s.Table.Dimensions)
		}
		for _, b := range s.Objects[:i] {
			if a.Location == b.Location && math.Hypot(x-b.Position[0], y-b.Position[1]) < r+radius(b) {
				t.Errorf("%+v and %+v may overlap", a, b)
			}
		}
	}
	for _, camera := range s.Cameras() {
		if !inRoom(camera.Position) || math.Abs(camera.Yaw-90) > 45 {
			t.Errorf("%+v is outside the room, or not in front of the table", camera)
		}
	}
}

func TestImpossibleSettingsNameTheirConstraint(t *testing.T) {
	for want, change := range map[string]func(*Settings){
		"do not fit in the 20 bins":      func(s *Settings) { s.MaxObjects, s.Locations = 21, []string{on} },
		"65 is more than the 64":         func(s *Settings) { s.MaxObjects = 65 },
		"smaller number first":           func(s *Settings) { s.MinObjects = 21 },
		"ΔE of 150 is unreachable":       func(s *Settings) { s.MinDeltaE = 150 },
		"must not be negative":           func(s *Settings) { s.MinDeltaE = math.NaN() },
		"cone has -1":                    func(s *Settings) { s.ShapeWeights = map[string]float64{"cube": 2, "cone": -1} },
		"color-probabilities: they are":  func(s *Settings) { s.ColorWeights = map[string]float64{"red": 0} },
		`unknown color "teal"`:           func(s *Settings) { s.ColorWeights = map[string]float64{"teal": 1} },
		`unknown location "behind"`:      func(s *Settings) { s.Locations = []string{"behind"} },
		`"on" is given twice`:            func(s *Settings) { s.Locations = []string{on, on} },
		"max-occlusion: 40 must be":      func(s *Settings) { s.MaxOcclusion = 40 },
		"views: 0 must be from 1 to 64":  func(s *Settings) { s.Views = 0 },
		"max-answer: 0 must be from 1 t": func(s *Settings) { s.MaxAnswer = 0 },
	} {
		settings := DefaultSettings()
		change(&settings)
		if _, err := Sample(settings, 0, 0, 0); err == nil || !strings.Contains(err.Error(), want) {
			t.Errorf("got %v, want %q", err, want)
		}
	}
}

func TestHopelessLayoutsAreRefusedWithoutRendering(t *testing.T) {
	settings := DefaultSettings()
	settings.MinPixels = 100_000
	_, err := Sample(settings, 0, 0, 0)
	if layout, ok := errors.AsType[*LayoutError](err); !ok || layout.Constraint != "min-pixels" {
		t.Errorf("got %v, want a LayoutError about min-pixels", err)
	}
}

func TestRaysEnterBodiesAtTheirSurface(t *testing.T) {
	for _, test := range []struct {
		solid       scene.Shape
		origin, ray scene.Vec3
		want        float64 // 0 for a miss
	}{
		{scene.Sphere, scene.Vec3{0.6, -5, 0}, scene.Vec3{0, 1, 0}, 4.2},
		{scene.Box, scene.Vec3{0, -5, 0.9}, scene.Vec3{0, 1, 0}, 5 - math.Sqrt2},
		{scene.Cylinder, scene.Vec3{0.6, -5, 0.9}, scene.Vec3{0, 1, 0}, 4.2},
		{scene.Cone, scene.Vec3{0, -5, 0}, scene.Vec3{0, 1, 0}, 4.5},
		{scene.Cone, scene.Vec3{0.6, -5, 0}, scene.Vec3{0, 1, 0}, 0},
		{scene.Cone, scene.Vec3{0.5, 0, 5}, scene.Vec3{0, 0, -1}, 5},
	} {
		b := newBody(test.solid, scene.Vec3{}, scene.Vec3{2, 2, 2}, 45)
		if got, ok := b.enter(test.origin, test.ray); ok != (test.want > 0) || ok && math.Abs(got-test.want) > 1e-9 {
			t.Errorf("%+v: got %g, %v", test, got, ok)
		}
	}
}

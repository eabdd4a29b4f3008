package trajectory

import (
	"slices"
	"testing"
)

// hasUnequalStrangers reports whether two colours, or two colours with shapes, are in view in
// different numbers and never together. It goes by the objects' middles, through the real cameras.
func hasUnequalStrangers(s *Scene) bool {
	for _, key := range []func(Object) string{
		func(o Object) string { return o.Color },
		func(o Object) string { return o.Color + o.Shape },
	} {
		frames, counts := map[string][]int{}, map[string]int{}
		for _, o := range s.Objects {
			before := len(frames[key(o)])
			for frame, camera := range s.Cameras() {
				if x, _, depth := camera.Project([3]float64{o.X, o.Y, 0.5}, 960, 640); depth > 0 && x > 0 && x < 960 {
					frames[key(o)] = append(frames[key(o)], frame)
				}
			}
			if len(frames[key(o)]) > before {
				counts[key(o)]++
			}
		}
		for a := range counts {
			for b := range counts {
				if counts[a] != counts[b] && !slices.ContainsFunc(frames[a], func(f int) bool { return slices.Contains(frames[b], f) }) {
					return true
				}
			}
		}
	}
	return false
}

func TestMostWalksHaveGroupsThatNeverMeet(t *testing.T) {
	crowded := DefaultSampler()
	crowded.Objects, crowded.Times, crowded.SameSize, crowded.SameTexture = 48, []int{7, 7, 7, 7}, true, true
	for name, sampler := range map[string]Sampler{"default": DefaultSampler(), "duplicates": crowded} {
		sampler.Frames = 16
		planted := 0
		for index := range 100 {
			s, err := sampler.Sample(3, index)
			if err != nil {
				t.Fatal(err)
			}
			if hasUnequalStrangers(s) {
				planted++
			}
		}
		if planted < 60 {
			t.Errorf("%s: only %d of 100 walks have such groups", name, planted)
		}
	}
}

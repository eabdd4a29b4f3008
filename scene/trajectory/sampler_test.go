package trajectory

import (
	"math"
	"slices"
	"strings"
	"testing"

	"github.com/google/go-cmp/cmp"
	"pgregory.net/rapid"

	"github.com/sightline/sightline/scene"
)

func TestSampledScenesKeepTheRules(t *testing.T) {
	rapid.Check(t, func(t *rapid.T) {
		s := DefaultSampler()
		s.Frames = rapid.SampledFrom([]int{1, 2, 3, 4, 5, 8, 16, 32, 64, 65, 128, 300}).Draw(t, "frames")
		s.Times = rapid.SliceOfN(rapid.IntRange(0, 7), 0, 4).Draw(t, "times")
		s.SameSize, s.SameTexture = rapid.Bool().Draw(t, "same size"), rapid.Bool().Draw(t, "same texture")
		s.Objects = rapid.IntRange(0, 20).Draw(t, "single objects")
		for _, extra := range s.Times {
			s.Objects += extra + 1
		}
		checkScene(t, s, rapid.Int64().Draw(t, "seed"), rapid.IntRange(0, 1e6).Draw(t, "index"))
	})
}

func TestCrowdsAndLongWalks(t *testing.T) {
	s := DefaultSampler()
	s.Objects, s.Times = 240, []int{50, 50, 50, 50, 20}
	checkScene(t, s, 0, 0)
	s.SameSize, s.SameTexture = true, true
	checkScene(t, s, 0, 1)

	s = DefaultSampler()
	s.Frames, s.Objects = MaxFrames, 48
	checkScene(t, s, 0, 2)
}

type failer interface{ Fatalf(string, ...any) }

func checkScene(t failer, s Sampler, seed int64, index int) {
	sc, err := s.Sample(seed, index)
	if err != nil {
		t.Fatalf("%v", err)
	}
	cameras := sc.Cameras()
	if len(sc.Objects) != s.Objects || len(cameras) != s.Frames || !slices.Equal(sc.Moves, s.Moves(seed, index)) {
		t.Fatalf("%d objects and %d frames, or other moves than predicted", len(sc.Objects), len(cameras))
	}
	checkCopies(t, s, sc)
	checkBends(t, s.Frames, sc.Moves)
	for i, o := range sc.Objects {
		if o.X != math.Round(o.X) || o.Y != math.Round(o.Y) || max(math.Abs(o.X), math.Abs(o.Y)) > 12 {
			t.Fatalf("%s stands at (%g, %g)", o.Name, o.X, o.Y)
		}
		for _, other := range sc.Objects[:i] {
			// Two convex shapes that touched would do so within this distance of a point on the rim.
			for angle := 0.0; angle < 2*math.Pi && math.Hypot(o.X-other.X, o.Y-other.Y) < 2; angle += math.Pi / 64 {
				if x, y := rim(o, angle); distanceTo(other, x, y) < 0.05 {
					t.Fatalf("%s touches %s", o.Name, other.Name)
				}
			}
		}
		for k, c := range cameras {
			if max(math.Abs(c.Position[0]), math.Abs(c.Position[1])) > 12 {
				t.Fatalf("frame %d is at %v, outside the field", k, c.Position)
			}
			for _, part := range []float64{0, 0.25, 0.5, 0.75} {
				p := c.Position.Add(cameras[max(k-1, 0)].Position.Sub(c.Position).Mul(part))
				if d := distanceTo(o, p[0], p[1]); d < 1-1e-6 {
					t.Fatalf("%s is %g m from the path at frame %d", o.Name, d, k)
				}
			}
		}
	}
}

func rim(o Object, angle float64) (x, y float64) {
	dy, dx := math.Sincos(angle)
	radius := o.Extent[0] / 2
	if o.Shape == cuboid {
		radius /= max(math.Abs(dx), math.Abs(dy))
	}
	return o.X + radius*dx, o.Y + radius*dy
}

func distanceTo(o Object, x, y float64) float64 {
	x, y, half := math.Abs(x-o.X), math.Abs(y-o.Y), o.Extent[0]/2
	if o.Shape == cuboid {
		return math.Hypot(max(x-half, 0), max(y-half, 0))
	}
	return math.Hypot(x, y) - half
}

func checkCopies(t failer, s Sampler, sc *Scene) {
	copies := map[Attributes]int{}
	for _, o := range sc.Objects {
		copies[o.Attributes]++
		named := o.Attributes
		if s.SameSize {
			named.Size = ""
		}
		if s.SameTexture {
			named.Texture = ""
		}
		if Describe(o.Name) != named || s.SameSize && o.Extent != (scene.Vec3{1, 1, 1}) || s.SameTexture && o.Material.Metallic != 0 {
			t.Fatalf("%s is %+v", o.Name, o)
		}
	}
	var extras []int
	for _, n := range copies {
		extras = append(extras, n-1)
	}
	positive := func(list []int) []int {
		return slices.DeleteFunc(slices.Sorted(slices.Values(list)), func(n int) bool { return n == 0 })
	}
	if !slices.Equal(positive(extras), positive(s.Times)) {
		t.Fatalf("the extra copies are %v, want %v", positive(extras), s.Times)
	}
}

func checkBends(t failer, frames int, moves []Move) {
	turns, bends, previous := 0, 0, Straight
	for _, move := range moves {
		if move != Straight {
			if turns++; previous == Straight {
				bends++
			} else if move != previous {
				t.Fatalf("no step parts two bends of %v", moves)
			}
		}
		previous = move
	}
	if want := float64(frames) * 45 / 8; math.Abs(float64(turns*15)-want) > max(15, want/10) {
		t.Fatalf("%d frames turn %d degrees", frames, turns*15)
	}
	if frames >= 4 && frames <= 64 && (bends < 2 || bends > 5) {
		t.Fatalf("%d bends in %v", bends, moves)
	}
}

func TestASceneDependsOnSeedAndIndexAlone(t *testing.T) {
	config := func(seed int64, index int) string {
		s, err := DefaultSampler().Sample(seed, index)
		if err != nil {
			t.Fatal(err)
		}
		data, err := s.ConfigJSON()
		if err != nil {
			t.Fatal(err)
		}
		return string(data[strings.Index(string(data), `"objects"`):])
	}
	first := config(0, 1)
	if config(1, 0) == first || config(1, 1) == first || config(0, 2) == first {
		t.Error("another seed or index gives the same objects")
	}
	if diff := cmp.Diff(first, config(0, 1)); diff != "" {
		t.Error(diff)
	}
}

func TestSplitsAreExactAndOutOfStepWithSweeps(t *testing.T) {
	s := DefaultSampler()
	s.TestFraction = 0.25
	var byParity [2]int
	for index := range 1000 {
		if s.split(3, index) == "test" {
			byParity[index%2]++
		}
	}
	if byParity[0]+byParity[1] != 250 || min(byParity[0], byParity[1]) < 100 {
		t.Errorf("even and odd indices have %v test scenes", byParity)
	}
}

func TestImpossibleRequests(t *testing.T) {
	for want, change := range map[string]func(*Sampler){
		"needs 25 different objects, but there are only 24 kinds (colours x shapes x sizes x textures = 8 x 3 x 1 x 1)": func(s *Sampler) {
			s.Objects, s.SameSize, s.SameTexture = 25, true, true
		},
		"--times needs 25 objects":       func(s *Sampler) { s.Times = []int{11, 12} },
		"--times -1":                     func(s *Sampler) { s.Times = []int{-1} },
		"25 x 25 = 625":                  func(s *Sampler) { s.Objects = 5000 },
		"objects fit in the field":       func(s *Sampler) { s.Objects, s.Times, s.SameSize = 500, []int{499}, true },
		"from 1 to 4096 frames":          func(s *Sampler) { s.Frames = 4097 },
		`unknown shape "torus"`:          func(s *Sampler) { s.Shapes = []string{"torus"} },
		"--camera-height: a height of 0": func(s *Sampler) { s.CameraHeight = 0 },
		"--test-fraction NaN":            func(s *Sampler) { s.TestFraction = math.NaN() },
	} {
		s := DefaultSampler()
		change(&s)
		if _, err := s.Sample(0, 0); err == nil || !strings.Contains(err.Error(), want) {
			t.Errorf("got %v, want %q", err, want)
		}
	}
}

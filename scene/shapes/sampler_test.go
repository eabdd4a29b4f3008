package shapes

import (
	"fmt"
	"image"
	"math"
	"testing"

	"github.com/google/go-cmp/cmp"
)

func sampler(t testing.TB, settings Settings) *Sampler {
	t.Helper()
	s, err := NewSampler(settings)
	if err != nil {
		t.Fatal(err)
	}
	return s
}

func TestScenesAreBalanced(t *testing.T) {
	const scenes = 4000
	s := sampler(t, Settings{})
	tallies := map[string]map[any]float64{}
	count := func(what string, value any) {
		if tallies[what] == nil {
			tallies[what] = map[any]float64{}
		}
		tallies[what][value]++
	}
	for i := range scenes {
		scene := s.Sample(0, i)
		count("entities", len(scene.Entities))
		count("mask", scene.Twin(42, false).Mask.Type)
		count("mask of arrows", scene.Twin(42, true).Mask.Type)
		for _, e := range scene.Entities {
			count("shape", e.Shape)
			count("colour", e.Color)
			count("size", e.Size)
		}
		for _, r := range scene.Relations {
			count("explicit", r.Explicit)
			count("direction", r.Direction)
		}
	}
	for _, want := range []struct {
		what   string
		values int
		points float64
	}{
		{"entities", 4, 3}, {"shape", 4, 3}, {"colour", 8, 3}, {"size", 3, 3}, {"explicit", 2, 2},
		{"direction", 4, 3}, {"mask", 2, 3}, {"mask of arrows", 2, 3},
	} {
		tally, total := tallies[want.what], 0.0
		for _, n := range tally {
			total += n
		}
		for value, n := range tally {
			t.Logf("%s %v: %.1f%%", want.what, value, 100*n/total)
			if len(tally) != want.values || math.Abs(100*n/total-100/float64(want.values)) > want.points {
				t.Errorf("%s is %v in %.1f%% of cases, and has %d values", want.what, value, 100*n/total, len(tally))
			}
		}
	}
}

func TestLayoutHoldsInPixels(t *testing.T) {
	for _, settings := range []Settings{{}, {ArrowStyle: EdgeArrows}, {Width: 96, Height: 96}, {Width: 500, Height: 336}} {
		t.Run(fmt.Sprint(settings), func(t *testing.T) {
			s := sampler(t, settings)
			for i := range 150 {
				checkLayout(t, s.Sample(1, i))
			}
		})
	}
}

func checkLayout(t *testing.T, s *Scene) {
	t.Helper()
	edges, covered := map[int][]image.Point{}, map[image.Point]bool{}
	for _, f := range s.Canvas().Figures[len(s.Entities):] {
		for _, p := range pixelsOf(f) {
			covered[p] = true
		}
	}
	for _, e := range s.Entities {
		edges[e.ID] = edgeOf(s.figure(e))
		var extent image.Rectangle
		for _, p := range edges[e.ID] {
			if !covered[p] {
				extent = extent.Union(image.Rect(p.X, p.Y, p.X+1, p.Y+1))
			}
		}
		if box := image.Rect(e.Box.XMin, e.Box.YMin, e.Box.XMax+1, e.Box.YMax+1); box != extent || !box.In(image.Rect(0, 0, s.Width, s.Height)) {
			t.Errorf("scene %d: %+v is painted in %v", s.ID, e, extent)
		}
		if !s.Nameable(e.ID) {
			t.Errorf("scene %d has a second %s", s.ID, e.Name())
		}
	}
	for _, r := range s.Relations {
		if d := distance(edges[r.Subject], edges[r.Object]); d < float64(s.scaled(gap)+1) {
			t.Errorf("scene %d: entities %d and %d have pixels %.1f apart", s.ID, r.Subject, r.Object, d)
		}
		if !r.Explicit {
			continue
		}
		shaft, head := s.arrow(*s.Entity(r.Subject), *s.Entity(r.Object))
		arrow := append(pixelsOf(shaft), pixelsOf(head)...)
		for id, edge := range edges {
			isEnd := id == r.Subject || id == r.Object
			if d := distance(arrow, edge); !isEnd && d < 2 || isEnd && d > 3 {
				t.Errorf("scene %d: the arrow %+v is %.1f from entity %d", s.ID, r, d, id)
			}
		}
	}
}

func distance(a, b []image.Point) float64 {
	least := math.MaxInt
	for _, p := range a {
		for _, q := range b {
			least = min(least, dot(p.Sub(q), p.Sub(q)))
		}
	}
	return math.Sqrt(float64(least))
}

func TestBoxesAreTheOriginals(t *testing.T) {
	s := Scene{Width: Side, Height: Side}
	for shape, boxes := range map[Shape][3]Box{
		Circle:    {{-20, -20, 20, 20}, {-30, -30, 30, 30}, {-40, -40, 40, 40}},
		Square:    {{-20, -20, 20, 20}, {-30, -30, 30, 30}, {-40, -40, 40, 40}},
		Rectangle: {{-10, -15, 10, 15}, {-15, -22, 15, 22}, {-20, -30, 20, 30}},
		Triangle:  {{-18, -20, 17, 10}, {-26, -30, 25, 15}, {-35, -40, 34, 20}},
	} {
		for i, want := range boxes {
			if got := s.box(Entity{Shape: shape, Size: allSizes[i]}); got != want {
				t.Errorf("%s %s: %v, want %v", allSizes[i], shape, got, want)
			}
		}
	}
}

func TestChangedPixelsMatchesTwoPaintings(t *testing.T) {
	for _, style := range []ArrowStyle{CenterArrows, EdgeArrows} {
		s := sampler(t, Settings{ArrowStyle: style})
		for i := range 150 {
			scene := s.Sample(2, i)
			untouched := string(scene.AppendJSON(nil))
			twin := scene.Twin(42, false)
			before, after, want := paint(scene).Pix, paint(twin).Pix, 0
			for i := 0; i < len(before); i += 4 {
				if [4]byte(before[i:]) != [4]byte(after[i:]) {
					want++
				}
			}
			if got := scene.ChangedPixels(twin.Mask); got != want {
				t.Errorf("%s scene %d: %d changed pixels, want %d", style, i, got, want)
			}
			if diff := cmp.Diff(untouched, string(scene.AppendJSON(nil))); diff != "" {
				t.Errorf("Twin changed its scene: %s", diff)
			}
		}
	}
}

func BenchmarkSample(b *testing.B) {
	s := sampler(b, Settings{})
	for i := 0; b.Loop(); i++ {
		s.Sample(0, i)
	}
}

func BenchmarkSampleWithTwin(b *testing.B) {
	s := sampler(b, Settings{})
	for i := 0; b.Loop(); i++ {
		scene := s.Sample(0, i)
		scene.ChangedPixels(scene.Twin(42, false).Mask)
	}
}

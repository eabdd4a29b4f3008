package question

import (
	"math/rand/v2"
	"slices"
	"strconv"
	"testing"

	"pgregory.net/rapid"
)

func testTabletop(objects ...Filter) Tabletop {
	return Tabletop{
		Objects: objects, Views: 2, MaxAnswer: 15,
		Colors:    []string{"red", "orange", "blue"},
		Shapes:    []string{"cube", "wine glass"},
		Plurals:   map[string]string{"cube": "cubes", "wine glass": "wine glasses"},
		Locations: []string{"on", "under", "left"},
	}
}

func TestTabletopAnswersInWords(t *testing.T) {
	glass := Filter{"red", "wine glass", "on"}
	scene := testTabletop(glass, glass, Filter{"red", "cube", "on"}, Filter{"red", "cube", "under"}, Filter{"blue", "cube", "left"})
	for _, test := range []struct {
		filter         Filter
		short, verbose string
	}{
		{Filter{}, "There are 5 objects.",
			"I count 3 objects on the table, 1 object under the table and 1 object to the left of the table, so the total is 5."},
		{Filter{Color: "red", Location: "on"}, "There are 3 red objects on the table.",
			"I count 1 red cube on the table and 2 red wine glasses on the table, so the total is 3."},
		{Filter{Shape: "wine glass"}, "There are 2 wine glasses.", "I count 2 red wine glasses on the table, so the total is 2."},
		{Filter{Color: "blue"}, "There is 1 blue object.", "I count 1 blue cube to the left of the table, so the total is 1."},
		{Filter{Color: "blue", Shape: "wine glass"}, "There are 0 blue wine glasses.", "I count no blue wine glasses, so the total is 0."},
	} {
		q := scene.word(rand.New(rand.NewPCG(1, 1)), "any", test.filter)
		if q.Short != test.short || q.Verbose != test.verbose {
			t.Errorf("%+v:\n got %q, %q\nwant %q, %q", test.filter, q.Short, q.Verbose, test.short, test.verbose)
		}
	}
}

func TestTabletopAdversariesAreNearlyPresent(t *testing.T) {
	scene := testTabletop(Filter{"red", "cube", "on"}, Filter{"red", "cube", "on"}, Filter{"red", "wine glass", "under"})
	var absent []Filter
	for _, c := range scene.candidates() {
		if c.count == 0 {
			absent = append(absent, c.filter)
		}
	}
	for filter, want := range map[Filter]bool{
		{Color: "orange"}:                  true, // looks like red
		{Color: "blue"}:                    false,
		{Shape: "cube", Location: "under"}: true,
		{Shape: "cube", Location: "left"}:  false, // nothing is there at all
	} {
		if slices.Contains(absent, filter) != want {
			t.Errorf("%+v asked about: %v, want %v", filter, !want, want)
		}
	}
}

func TestTabletopKeepsItsSharesWhereFewQuestionsAreFair(t *testing.T) {
	here, there := Filter{"red", "cube", "on"}, Filter{"red", "cube", "under"}
	if questions := testTabletop(here, here).Questions(rand.New(rand.NewPCG(1, 1)), 1); len(questions) > 0 {
		t.Errorf("every filter matches all of these objects or none, but got %+v", questions)
	}
	scene := testTabletop(here, here, there)
	scene.Views = 1000
	answers := map[string]int{}
	questions := scene.Questions(rand.New(rand.NewPCG(1, 1)), 1)
	for _, q := range questions {
		answers[q.Answer]++
	}
	if n := len(questions); answers["0"] == 0 || answers["0"] > n/5 || answers["3"] == 0 || answers["3"] > n/10 {
		t.Errorf("the answers of %d questions are %v", n, answers)
	}
}

func TestTabletopQuestionsHoldForAnyScene(t *testing.T) {
	rapid.Check(t, func(t *rapid.T) {
		scene := testTabletop()
		scene.MaxAnswer = rapid.IntRange(1, 8).Draw(t, "max answer")
		for range rapid.IntRange(0, 12).Draw(t, "objects") {
			pick := func(names []string) string { return rapid.SampledFrom(names).Draw(t, "name") }
			scene.Objects = append(scene.Objects, Filter{pick(scene.Colors), pick(scene.Shapes), pick(scene.Locations)})
		}
		asked := map[viewFilter]bool{}
		for _, q := range scene.Questions(rand.New(rand.NewPCG(rapid.Uint64().Draw(t, "seed"), 0)), 3) {
			f, want := q.Filter, 0
			for _, o := range scene.Objects {
				if slices.Contains([]string{"", o.Color}, f.Color) && slices.Contains([]string{"", o.Shape}, f.Shape) && slices.Contains([]string{"", o.Location}, f.Location) {
					want++
				}
			}
			switch key := (viewFilter{q.View, f}); {
			case q.Answer != strconv.Itoa(want) || want > scene.MaxAnswer || (want == 0) != (q.Type == "adversarial"):
				t.Fatalf("%+v, but %d objects match", q, want)
			case want == len(scene.Objects) && f != Filter{}:
				t.Fatalf("%+v matches every object", f)
			case asked[key]:
				t.Fatalf("%+v is asked twice", key)
			default:
				asked[key] = true
			}
		}
	})
}

type viewFilter struct {
	view   int
	filter Filter
}

func TestLookAlikesAreMutual(t *testing.T) {
	for color, others := range lookAlikes {
		for _, other := range others {
			if len(others) != 3 || !slices.Contains(lookAlikes[other], color) {
				t.Errorf("%s looks like %v, but %s like %v", color, others, other, lookAlikes[other])
			}
		}
	}
}

package eval

import (
	"strconv"
	"testing"

	"github.com/google/go-cmp/cmp"

	"github.com/sightline/sightline/annotate/question"
	"github.com/sightline/sightline/internal/dataset"
)

func TestRandomPicksEvenlyAmongTheOptionsInPlay(t *testing.T) {
	item := dataset.Item{Question: question.Question{
		Text: "Where does the arrow between the red circle and blue square point to? Here are your options: a) from the red square",
		Options: []string{
			"from the red square to the blue circle", "from the blue square to the red circle",
			"from the red circle to the cyan triangle", "from the red circle to the blue square",
		},
		Lettered: true, Chance: 0.5,
	}}
	picks := map[string]int{}
	for i := range 1000 {
		item.ID = strconv.Itoa(i)
		picks[(&random{}).answer(&item)]++
	}
	if picks["b)"]+picks["d)"] != 1000 || min(picks["b)"], picks["d)"]) < 450 {
		t.Errorf("got %v", picks)
	}
}

func TestMajority(t *testing.T) {
	count := func(kind, form, answer string) dataset.Item {
		return dataset.Item{Question: question.Question{Type: kind, Form: form, Answer: answer}}
	}
	more := func(a, b, answer string) dataset.Item {
		return dataset.Item{Question: question.Question{Type: "comparison", Options: []string{a, b, "equal"}, Answer: answer}}
	}
	items := []dataset.Item{
		count("color", "color", "4"), count("color", "color", "4"), count("adversarial", "color", "0"), count("shape", "shape", "7"),
		more("cones", "spheres", "spheres"), more("cuboids", "cones", "cones"), more("spheres", "cuboids", "equal"),
	}
	b := majority{}
	var got []string
	for i := range items {
		b.study(nil, &items[i])
	}
	for i := range items {
		got = append(got, b.answer(&items[i]))
	}
	if diff := cmp.Diff([]string{"4", "4", "4", "7", "spheres", "cones", "cuboids"}, got); diff != "" {
		t.Error(diff)
	}
}

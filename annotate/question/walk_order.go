package question

import (
	"cmp"
	"math/rand/v2"
	"slices"
)

// askOrder asks which of two objects was seen first.
func askOrder(r *rand.Rand, referents []referent, n int) []Question {
	earlier := func(a, b []bool) int { return cmp.Compare(slices.Index(b, true), slices.Index(a, true)) }
	var pairs ranking
	for i, a := range referents {
		for _, b := range referents[:i] {
			if sign := earlier(a.seen, b.seen); sign == earlier(a.shown, b.shown) {
				pairs.add(a.name, b.name, sign)
			}
		}
	}
	var questions []Question
	for _, m := range pairs.deal(r, n) {
		options := []string{"before", "after", "same time"}
		questions = append(questions, Question{
			Type:   "order_preserving",
			Text:   "Did we see the " + m.first + " before, after, or at the same time as the " + m.second + "?",
			Answer: options[m.outcome], Options: options, Chance: 1.0 / 3,
		})
	}
	return questions
}

package guess

import (
	"cmp"
	"fmt"
	"maps"
	"math"
	"slices"
)

// Margin is how far the guesser beats its yardstick on some questions. Scores are fractions.
type Margin struct {
	// Type is a question type, or "all counts" where several types of open count are pooled.
	Type string
	// Form is set in the rows that break the open counts down by form.
	Form string
	// Open says that the yardstick is the best constant answer for each form, and not chance.
	Open                bool
	Questions, Scenes   int
	Accuracy, Yardstick float64
	// Low and High are the 95% interval of Accuracy - Yardstick, with scenes as the independent units.
	Low, High float64
	// Giveaways are the features that tell most about the answer, strongest first.
	Giveaways []string
}

// Margins cross-validates the guesser. It returns a row for the open counts, one for each of their
// forms if there are several, and one for each type of choice question.
func Margins(examples []Example) []Margin {
	var margins []Margin
	for _, f := range families(examples) {
		choices := f.crossValidate()
		byForm := map[string][]int{}
		all := make([]int, len(f.cases))
		for i, c := range f.cases {
			all[i] = i
			if f.open {
				form := f.examples[c.source].Form
				byForm[form] = append(byForm[form], i)
			}
		}
		priors := f.priors(byForm)
		margins = append(margins, f.margin("", all, choices, priors))
		if len(byForm) > 1 {
			for _, form := range slices.Sorted(maps.Keys(byForm)) {
				margins = append(margins, f.margin(cmp.Or(form, "everything"), byForm[form], choices, priors))
			}
		}
	}
	return margins
}

// priors returns, for each form of open count, the share of its questions that each label answers.
func (f *family) priors(byForm map[string][]int) map[string][]float64 {
	priors := map[string][]float64{}
	for form, members := range byForm {
		priors[form] = make([]float64, len(f.labels))
		for _, i := range members {
			if truth := f.cases[i].truth; truth >= 0 {
				priors[form][truth] += 1 / float64(len(members))
			}
		}
	}
	return priors
}

func (f *family) margin(form string, members, choices []int, priors map[string][]float64) Margin {
	m := Margin{Type: f.name, Form: form, Open: f.open, Questions: len(members)}
	type tally struct{ n, gain float64 }
	scenes := map[int]tally{}
	n := float64(len(members))
	for _, i := range members {
		c := f.cases[i]
		e := f.examples[c.source]
		hit, yardstick := one(choices[i] == c.truth), cmp.Or(e.Chance, 1/float64(len(c.options)))
		if prior := priors[e.Form]; f.open {
			yardstick = one(c.truth == slices.Index(prior, slices.Max(prior)))
		}
		m.Accuracy += hit / n
		m.Yardstick += yardstick / n
		t := scenes[c.scene]
		scenes[c.scene] = tally{t.n + 1, t.gain + hit - yardstick}
	}
	m.Scenes, m.Low, m.High = len(scenes), -m.Yardstick, 1-m.Yardstick
	if m.Scenes > 1 {
		// The cluster-robust standard error of a mean (Liang and Zeger, 1986).
		mean, squares := m.Accuracy-m.Yardstick, 0.0
		for _, scene := range slices.Sorted(maps.Keys(scenes)) {
			residual := scenes[scene].gain - mean*scenes[scene].n
			squares += residual * residual
		}
		half := 1.96 * math.Sqrt(squares*float64(m.Scenes)/float64(m.Scenes-1)) / n
		m.Low, m.High = max(m.Low, mean-half), min(m.High, mean+half)
	}
	m.Giveaways = f.giveaways(members, priors)
	return m
}

// evidence compares how often a feature marks the right option with how often it should.
type evidence struct{ n, hits, expected, variance float64 }

func (e *evidence) add(hit bool, p float64) {
	e.n++
	e.hits += one(hit)
	e.expected += p
	e.variance += p * (1 - p)
}

// strength is a z-score, shrunk so that a rare answer met twice does not count.
func (e evidence) strength() float64 { return (e.hits - e.expected) / math.Sqrt(e.variance+2) }

func (f *family) giveaways(members []int, priors map[string][]float64) []string {
	const shown, minStrength = 4, 4.5
	labels := len(f.labels)
	cues := make([]evidence, len(f.cues.names)*labels)
	traits := make([]evidence, len(f.traits.names))
	for _, i := range members {
		c := f.cases[i]
		for place, o := range c.options {
			p := 1 / float64(len(c.options))
			if f.open {
				p = priors[f.examples[c.source].Form][o.label]
			}
			for _, cue := range c.cues {
				cues[int(cue)*labels+o.label].add(place == c.truth, p)
			}
			for _, trait := range o.traits {
				traits[trait].add(place == c.truth, p)
			}
		}
	}
	type rule struct {
		evidence
		text string
	}
	var rules []rule
	for i, e := range cues {
		if e.strength() > minStrength {
			rules = append(rules, rule{e, f.cues.names[i/labels] + ": the answer is " + f.labels[i%labels]})
		}
	}
	for i, e := range traits {
		if e.strength() > minStrength {
			rules = append(rules, rule{e, "the right option " + f.traits.names[i]})
		}
	}
	slices.SortStableFunc(rules, func(a, b rule) int {
		return cmp.Or(cmp.Compare(b.strength(), a.strength()), cmp.Compare(len(a.text), len(b.text)))
	})
	// Features with the same tallies are one rule said several ways; the shortest stands for it.
	rules = slices.CompactFunc(rules, func(a, b rule) bool { return a.n == b.n && a.hits == b.hits })
	var texts []string
	for _, r := range rules[:min(len(rules), shown)] {
		texts = append(texts, fmt.Sprintf("%s (%.0f of %.0f)", r.text, r.hits, r.n))
	}
	return texts
}

func one(b bool) float64 {
	if b {
		return 1
	}
	return 0
}

package guess

import (
	"math"
	"slices"
	"sync"

	"github.com/sightline/sightline/internal/rng"
)

const (
	epochs       = 4
	learningRate = 0.15
	// damping starts AdaGrad's sums above zero, so that a feature met once earns little weight.
	damping = 4.0
	// maxTraining bounds the time. A leak that this many questions do not show is far below a point.
	maxTraining = 20000
)

// A model scores an option by adding a weight for each of its traits and a weight for each of the
// question's cues with its label. It learns by AdaGrad on the softmax of those scores.
type model struct {
	labels       int
	cues, traits []weight
	scores       []float64
}

type weight struct{ value, squares float32 }

func (w *weight) step(gradient float64) {
	w.squares += float32(gradient * gradient)
	w.value -= float32(learningRate * gradient / math.Sqrt(damping+float64(w.squares)))
}

// crossValidate returns the option chosen for each case by the model that did not see its scene.
func (f *family) crossValidate() []int {
	choices := make([]int, len(f.cases))
	var folds sync.WaitGroup
	for fold := range Folds {
		folds.Go(func() {
			m := f.train(fold)
			for i, c := range f.cases {
				if c.scene%Folds == fold {
					scores := m.score(c)
					choices[i] = slices.Index(scores, slices.Max(scores))
				}
			}
		})
	}
	folds.Wait()
	return choices
}

func (f *family) train(heldOut int) *model {
	m := &model{
		labels: len(f.labels),
		cues:   make([]weight, len(f.cues.names)*len(f.labels)),
		traits: make([]weight, len(f.traits.names)),
	}
	var cases []instance
	for _, c := range f.cases {
		if c.scene%Folds != heldOut && c.truth >= 0 {
			cases = append(cases, c)
		}
	}
	r := rng.New(0, heldOut, "guess")
	for range epochs {
		rng.Shuffle(r, cases)
		for _, c := range cases[:min(len(cases), maxTraining)] {
			m.learn(c)
		}
	}
	return m
}

// score returns a slice that is valid until the next call.
func (m *model) score(c instance) []float64 {
	m.scores = m.scores[:0]
	for _, o := range c.options {
		var sum float32
		for _, cue := range c.cues {
			sum += m.cues[int(cue)*m.labels+o.label].value
		}
		for _, trait := range o.traits {
			sum += m.traits[trait].value
		}
		m.scores = append(m.scores, float64(sum))
	}
	return m.scores
}

func (m *model) learn(c instance) {
	odds := m.score(c)
	top, total := slices.Max(odds), 0.0
	for i := range odds {
		odds[i] = math.Exp(odds[i] - top)
		total += odds[i]
	}
	for i, o := range c.options {
		gradient := odds[i] / total
		if i == c.truth {
			gradient--
		}
		for _, cue := range c.cues {
			m.cues[int(cue)*m.labels+o.label].step(gradient)
		}
		for _, trait := range o.traits {
			m.traits[trait].step(gradient)
		}
	}
}

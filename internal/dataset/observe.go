package dataset

import (
	"context"
	"iter"
)

type observerKey struct{}

// WithObserver returns a context under which Observed shows every sample, or its error, to observe.
// It lets a second job share the reading that a public function does. Neither may change a sample.
func WithObserver(ctx context.Context, observe func(*Sample, error)) context.Context {
	return context.WithValue(ctx, observerKey{}, observe)
}

// Observed passes samples on, showing each to the context's observer, if it has one.
func Observed(ctx context.Context, samples iter.Seq2[*Sample, error]) iter.Seq2[*Sample, error] {
	observe, ok := ctx.Value(observerKey{}).(func(*Sample, error))
	if !ok {
		return samples
	}
	return func(yield func(*Sample, error) bool) {
		for sample, err := range samples {
			if observe(sample, err); !yield(sample, err) {
				return
			}
		}
	}
}

package tabletop

import (
	"fmt"
	"maps"
	"slices"
	"strings"
	"sync"
)

// retries counts what the rejected attempts of a run have cost.
type retries struct {
	mu                               sync.Mutex
	scenes, retried, saved, rendered int
	causes                           map[string]int
}

// add counts a finished scene.
func (r *retries) add(saved, rendered int, breaches []*breach) {
	r.mu.Lock()
	defer r.mu.Unlock()
	r.scenes++
	r.retried += min(1, len(breaches))
	r.saved += saved
	r.rendered += rendered
	if r.causes == nil {
		r.causes = map[string]int{}
	}
	for _, b := range breaches {
		r.causes[b.constraint]++
	}
}

func (r *retries) summary() []string {
	r.mu.Lock()
	defer r.mu.Unlock()
	if r.scenes == 0 {
		return nil
	}
	extra := r.rendered - r.saved
	text := fmt.Sprintf("Retries: %.1f%% extra rendering (%d views rejected, %d saved), in %d of %d scenes",
		100*float64(extra)/float64(r.saved), extra, r.saved, r.retried, r.scenes)
	var causes []string
	for _, constraint := range slices.Sorted(maps.Keys(r.causes)) {
		causes = append(causes, fmt.Sprintf("%s %d", constraint, r.causes[constraint]))
	}
	if causes != nil {
		text += "; attempts failed on " + strings.Join(causes, ", ")
	}
	return []string{text}
}

// commonest returns a breach of the constraint that failed most often.
func commonest(breaches []*breach) *breach {
	counts := map[string]int{}
	most := breaches[0]
	for _, b := range breaches {
		if counts[b.constraint]++; counts[b.constraint] >= counts[most.constraint] {
			most = b
		}
	}
	return most
}

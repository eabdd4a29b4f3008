package audit

import (
	"fmt"

	"github.com/sightline/sightline/internal/dataset"
)

// checkers has, for each kind of dataset, the maker of its checker. A kind without one, such as an
// imported benchmark, still has its pictures and its wording audited.
var checkers = map[string]func(dir string) checker{
	"shapes":     newShapesChecker,
	"tabletop":   newTabletopChecker,
	"trajectory": newWalkChecker,
}

// A checker derives one kind's answers again. It takes the questions as they are stored, but reads
// the scene's facts from the files itself and parses each question's text itself, so that a fault
// in the code that wrote them cannot hide by being repeated.
type checker interface {
	// check examines one sample. It runs concurrently. An error is reported as an unreadable sample.
	check(sample *dataset.Sample, out *findings) error
	// finish runs once after all samples, and reports what only the whole dataset shows.
	finish(out *findings)
}

// findings collects what is wrong with one sample, or with the dataset.
type findings struct {
	sample string
	// quick asks a checker to skip whatever needs a picture decoded.
	quick bool
	list  []Finding
	notes []string
	// decoded lists the pictures that a checker has read in full, and found to be of the right size.
	decoded []string
}

// question reports a fault in a question.
func (f *findings) question(fault Fault, item dataset.Item, format string, args ...any) {
	f.list = append(f.list, Finding{
		Fault: fault, Sample: f.sample, File: item.File, Row: &item.Row, Question: item.Text,
		Detail: fmt.Sprintf(format, args...),
	})
}

// file reports a fault in a file, given relative to the dataset. An empty path means the dataset.
func (f *findings) file(fault Fault, path, format string, args ...any) {
	f.list = append(f.list, Finding{Fault: fault, Sample: f.sample, File: path, Detail: fmt.Sprintf(format, args...)})
}

// note records something that fails nothing. Equal notes from many samples are shown once.
func (f *findings) note(format string, args ...any) {
	f.notes = append(f.notes, fmt.Sprintf(format, args...))
}

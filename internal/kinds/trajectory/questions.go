package trajectory

import (
	"context"
	"errors"
	"io/fs"
	"slices"

	"github.com/sightline/sightline/annotate/question"
	"github.com/sightline/sightline/internal/dataset"
	"github.com/sightline/sightline/internal/pipeline"
	"github.com/sightline/sightline/internal/rng"
	"github.com/sightline/sightline/internal/textfile"
)

type questionFile struct{ family, file string }

var questionFiles = []questionFile{
	{"number", imageFolder + "/number_questions.csv"},
	{"comparison_in_frame", imageFolder + "/comparison_questions_in_frame.csv"},
	{"comparison_out_of_frame", imageFolder + "/comparison_questions_out_of_frame.csv"},
	{"left_right", imageFolder + "/left_right_questions.csv"},
	{"order_preserving", imageFolder + "/order_preserving_questions.csv"},
}

// Questions writes every run's questions again from its annotations.
func (Kind) Questions(ctx context.Context, dir string, options pipeline.QuestionOptions) (int, error) {
	runs, err := findRuns(dir)
	if err != nil {
		return 0, err
	}
	batches, err := pipeline.BatchesAround(dir)
	if err != nil {
		return 0, err
	}
	for _, r := range runs {
		for _, q := range questionFiles {
			if !options.Overwrite && r.holdsReplies(q.file) {
				return 0, textfile.Errorf(r.path(q.file), 0, "", "it holds model replies; pass --overwrite to discard them")
			}
		}
	}
	total := 0
	for _, r := range runs {
		g, seed, err := r.settings(batches)
		if err != nil {
			return total, err
		}
		sample, err := r.read()
		if err = errors.Join(err, context.Cause(ctx)); err != nil {
			return total, err
		}
		questions := ask(sample, valueOr(options.Seed, seed), valueOr(options.PerType, g.perType), valueOr(options.MinVisible, 0))
		for _, q := range questionFiles {
			if err := r.writeQuestionFile(q, questions); err != nil {
				return total, err
			}
		}
		total += len(questions)
	}
	return total, nil
}

// writeQuestions spares the files that hold replies.
func (f *filming) writeQuestions(sample *dataset.Sample) error {
	questions := ask(sample, f.seed, f.perType, 0)
	for _, q := range questionFiles {
		if f.needs(q.file) && !f.run.holdsReplies(q.file) {
			if err := f.run.writeQuestionFile(q, questions); err != nil {
				return err
			}
		}
	}
	return nil
}

// ask takes objects under minVisible percent for slivers, besides those that the annotations do.
func ask(sample *dataset.Sample, seed int64, perType int, minVisible float64) []question.Question {
	walk := question.Walk{Plurals: map[string]string{}}
	for _, o := range sample.Objects {
		walk.Objects = append(walk.Objects, question.WalkObject{Size: o.Size, Color: o.Color, Texture: o.Texture, Shape: o.Shape})
		walk.Plurals[o.Shape] = o.Plural
	}
	for _, image := range sample.Images {
		var glimpses []question.Glimpse
		for _, s := range image.Sightings {
			if s.Seen || s.Share > 0 {
				glimpses = append(glimpses, question.Glimpse{Object: s.Object, Sliver: !s.Seen || s.Share < minVisible, Share: s.Share, Visibility: s.Visibility})
			}
		}
		walk.Frames, walk.Width = append(walk.Frames, glimpses), image.Width
	}
	return walk.Questions(rng.New(seed, sample.Index, "questions"), perType)
}

func (r run) writeQuestionFile(file questionFile, questions []question.Question) error {
	rows := [][]string{{"question", "answer"}}
	for _, q := range questions {
		if q.Type == file.family {
			rows = append(rows, []string{q.Text, q.Answer})
		}
	}
	data, err := encodeCSV(rows)
	if err != nil {
		return err
	}
	return dataset.WriteFile(r.path(file.file), data)
}

// holdsReplies is also true of a file that cannot be read, since it may.
func (r run) holdsReplies(file string) bool {
	table, err := textfile.ReadCSV(r.path(file), "question", "answer")
	if err != nil {
		return !errors.Is(err, fs.ErrNotExist)
	}
	return slices.ContainsFunc(table.Rows, func(row textfile.Row) bool {
		for i, cell := range row.Cells {
			if name := table.Header[i]; cell != "" && name != "question" && name != "answer" {
				return true
			}
		}
		return false
	})
}

func valueOr[T any](given *T, fallback T) T {
	if given == nil {
		return fallback
	}
	return *given
}

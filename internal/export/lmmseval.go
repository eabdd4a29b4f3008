package export

import (
	"cmp"
	"context"
	"path/filepath"
	"strings"
)

// lmmsEvalWriter adds a task definition to the Parquet files.
type lmmsEvalWriter struct{ parquetWriter }

func openLMMsEval(j *job) (writer, error) { return lmmsEvalWriter{newParquetWriter(j)}, nil }

func (w lmmsEvalWriter) finish(ctx context.Context) error {
	// lmms-eval resolves a relative path against wherever it is run from.
	out, err := filepath.Abs(w.Out)
	if err != nil {
		return err
	}
	splits := w.splits()
	task := map[string]string{
		"Name": "sightline_" + strings.ToLower(unsafeInName.ReplaceAllString(filepath.Base(out), "_")),
		"Path": out, "Split": splits[len(splits)-1],
	}
	return cmp.Or(w.parquetWriter.finish(ctx), w.render("task/sightline.yaml", "lmms-eval.yaml", task), w.copyOut("task/utils.py", "utils.py"))
}

package report

import (
	"encoding/csv"
	"errors"
	"fmt"
	"io"
	"io/fs"
	"math"
	"os"
	"path/filepath"
	"slices"
	"strconv"

	"github.com/sightline/sightline/internal/report/chart"
)

// An attentionFile is one of those that `score --attention` writes, and the plots made of it.
type attentionFile struct {
	name string
	// series names the line that a row belongs to.
	series   func(cell func(column string) string) string
	measures []attentionMeasure
}

type attentionMeasure struct{ column, title, axis string }

func picture(cell func(string) string) string {
	if cell("masked") == "true" {
		return "masked"
	}
	return "unmasked"
}

var attentionFiles = []attentionFile{
	{"attention_objects.csv", func(cell func(string) string) string { return cell("kind") + ", " + picture(cell) }, []attentionMeasure{
		{"mass", "Attention inside each thing", "Share of attention"},
		{"distance", "Distance from the centre of attention", "Pixels"},
		{"iou", "Overlap with the top cells", "IoU"},
	}},
	{"attention_maps.csv", picture, []attentionMeasure{{"entropy", "Entropy of the maps", "Entropy"}}},
	{"attention_pairs.csv", func(cell func(string) string) string { return cell("mask") + " masked" }, []attentionMeasure{
		{"l1", "Change under masking: L1", "L1 distance"},
		{"l2", "Change under masking: L2", "L2 distance"},
		{"kl", "Change under masking: KL", "KL divergence"},
		{"cosine", "Likeness under masking", "Cosine similarity"},
	}},
}

// attentionSection returns nil if no attention maps were scored.
func attentionSection(dir string) (*section, error) {
	var figures []*figure
	for _, file := range attentionFiles {
		path := filepath.Join(dir, file.name)
		means, err := file.read(path)
		if errors.Is(err, fs.ErrNotExist) {
			continue
		} else if err != nil {
			return nil, fmt.Errorf("%s: %w; remove it, or write it again with `sightline score --attention`", path, err)
		}
		for i, m := range file.measures {
			if layers := withoutGaps(means[i].categories()); len(layers) > 0 {
				figures = append(figures, &figure{
					Name: "attention_" + m.column, Title: m.title, Caption: "The mean of " + m.column + " in " + file.name + ".",
					chart: chart.Chart{XLabel: "Layer", YLabel: m.axis, Categories: layers, Series: means[i].series(means[i].names(), layers)},
				})
			}
		}
	}
	if figures == nil {
		return nil, nil
	}
	return &section{ID: "attention", Title: "Attention", Figures: figures}, nil
}

// read streams the file, which has a row for each layer of each thing and may be very large.
func (a attentionFile) read(path string) ([]breakdown, error) {
	f, err := os.Open(path)
	if err != nil {
		return nil, err
	}
	defer f.Close()
	rows := csv.NewReader(f)
	header, err := rows.Read()
	if err != nil {
		return nil, err
	}
	needed := []string{"sample", "layer", a.measures[0].column}
	if i := slices.IndexFunc(needed, func(column string) bool { return !slices.Contains(header, column) }); i >= 0 {
		return nil, fmt.Errorf("it has no column %q", needed[i])
	}
	means := make([]breakdown, len(a.measures))
	for {
		row, err := rows.Read()
		if errors.Is(err, io.EOF) {
			return means, nil
		} else if err != nil {
			return nil, err
		}
		cell := func(column string) string {
			if i := slices.Index(header, column); i >= 0 {
				return row[i]
			}
			return ""
		}
		for i, m := range a.measures {
			if v, err := strconv.ParseFloat(cell(m.column), 64); err == nil && !math.IsNaN(v) && !math.IsInf(v, 0) {
				means[i].add(a.series(cell), cell("layer"), cell("sample"), v)
			}
		}
	}
}

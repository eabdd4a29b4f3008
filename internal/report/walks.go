package report

import (
	"math"
	"slices"
	"strconv"

	"github.com/sightline/sightline/internal/report/chart"
)

// A factor is something about a run that may make its questions harder.
type factor struct {
	label string
	bins  bins
	// of returns NaN where the factor is unknown.
	of func(walkReply) float64
}

func walkSection(replies []walkReply, models []string) *section {
	if len(replies) == 0 {
		return nil
	}
	even := func(label string, width float64, whole bool, of func(walkReply) float64) factor {
		largest := 0.0
		for _, r := range replies {
			if v := of(r); v > largest {
				largest = v
			}
		}
		for !whole && largest/width > 10 {
			width *= 2
		}
		return factor{label, evenBins(width, largest, whole), of}
	}
	duplicates := factor{"Duplicates seen", duplicateBins, func(r walkReply) float64 { return float64(r.DuplicatesSeen) }}
	seen := even("Objects seen", 6, true, func(r walkReply) float64 { return float64(r.ObjectsSeen) })
	coverage := even("Share of the frame covered by objects (%)", 1, false, func(r walkReply) float64 { return r.Coverage })
	occlusion := even("Mean occlusion of seen objects (%)", 1, false, func(r walkReply) float64 { return 100 * r.MeanOcclusion })

	sec := &section{ID: "walks", Title: "What makes a walk hard"}
	add := func(f figure, c chart.Chart) {
		if f.chart = c; len(c.Categories) > 0 {
			sec.Figures = append(sec.Figures, &f)
		}
	}
	const pooled = "All question types together. Chance counts an open count as 0."
	byModel := func(r walkReply) string { return r.model }
	add(figure{Name: "accuracy_by_duplicates", Title: "Accuracy against duplicates", Caption: "Duplicates are objects seen minus kinds seen. " + pooled},
		duplicates.chart(replies, models, byModel))
	add(figure{Name: "accuracy_by_objects_seen", Title: "Accuracy against objects seen", Caption: pooled}, seen.chart(replies, models, byModel))
	add(figure{Name: "accuracy_by_average_occlusion", Title: "Accuracy against clutter", Caption: "REM calls this measure average occlusion. " + pooled},
		coverage.chart(replies, models, byModel))
	add(figure{Name: "accuracy_by_mean_occlusion", Title: "Accuracy against occlusion", Caption: "The hidden share of each object, measured in pixels. " + pooled},
		occlusion.chart(replies, models, byModel))
	for _, model := range models {
		own := slices.DeleteFunc(slices.Clone(replies), func(r walkReply) bool { return r.model != model })
		add(figure{Name: "duplicates_by_objects_seen", Model: model, Title: "Duplicates, by objects seen", Caption: pooled},
			duplicates.chart(own, nil, func(r walkReply) string { return seen.bins.label(seen.of(r)) + " objects" }))
		add(figure{Name: "duplicates_by_length", Model: model, Title: "Duplicates, by length of walk", Caption: pooled},
			duplicates.chart(own, nil, func(r walkReply) string { return counted(r.Frames, "frame") }))
	}
	return sec
}

// chart plots accuracy against the factor, with a line for each name: the given ones, or else all.
func (f factor) chart(replies []walkReply, names []string, nameOf func(walkReply) string) chart.Chart {
	var accuracy, chance breakdown
	for _, r := range replies {
		if v := f.of(r); !math.IsNaN(v) {
			bin := f.bins.label(v)
			accuracy.count(nameOf(r), bin, r.scene, r.right)
			chance.add("", bin, "", r.chance)
		}
	}
	if names == nil {
		names = accuracy.names()
	}
	categories := f.bins.span(accuracy.categories())
	return chart.Chart{
		XLabel: f.label, YLabel: "Accuracy (%)", Percent: true, Categories: categories, Series: accuracy.series(names, categories),
		Guide: guide("chance", categories, func(bin string) float64 { return chance.estimate("", bin).Value }),
	}
}

// counted returns "1 frame" or "2 frames".
func counted(n int, noun string) string {
	if n == 1 {
		return strconv.Itoa(n) + " " + noun
	}
	return thousands(n) + " " + noun + "s"
}

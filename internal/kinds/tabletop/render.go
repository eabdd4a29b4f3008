package tabletop

import (
	"context"
	"fmt"
	"os"
	"path/filepath"
	"slices"

	"github.com/sightline/sightline/gpu/frame"
	"github.com/sightline/sightline/internal/dataset"
	"github.com/sightline/sightline/internal/pipeline"
	"github.com/sightline/sightline/internal/textfile"
	"github.com/sightline/sightline/scene/asset"
)

// Jobs implements pipeline.Kind.
func (Kind) Jobs(dir string, sample *dataset.Sample) ([]frame.Job, error) {
	path := filepath.Join(dir, sceneFile(sample.Index))
	rec, err := readRecord(path)
	if err != nil {
		return nil, err
	}
	jobs, err := rec.loadJobs(dir)
	if err != nil {
		return nil, &textfile.Error{Path: path, Err: err}
	}
	return jobs, nil
}

// loadJobs is jobs for a record that was read from the dataset in dir.
func (rec *record) loadJobs(dir string) ([]frame.Job, error) {
	if err := asset.Load(dir, rec.Assets); err != nil {
		return nil, err
	}
	return rec.jobs()
}

func (rec *record) jobs() ([]frame.Job, error) {
	world, err := rec.World()
	if err != nil {
		return nil, err
	}
	jobs := make([]frame.Job, len(rec.Scene.Views))
	for i, camera := range rec.Cameras() {
		jobs[i] = frame.Job{World: world, Camera: camera, Width: rec.Scene.Views[i].Width, Height: rec.Scene.Views[i].Height}
	}
	return jobs, nil
}

// Render implements pipeline.Kind.
func (Kind) Render(path string, options pipeline.RenderOptions) ([]pipeline.Task, error) {
	dir, indices, err := scenesAt(path)
	if err != nil {
		return nil, err
	}
	tasks := make([]pipeline.Task, len(indices))
	for i, index := range indices {
		tasks[i] = pipeline.Task{Index: index, Run: func(ctx context.Context, studio *pipeline.Studio) error {
			return redraw(ctx, studio, dir, index, options.Overwrite)
		}}
	}
	return tasks, nil
}

// scenesAt returns the scenes that a path stands for: a dataset, its scenes folder or a scene file.
func scenesAt(path string) (dir string, indices []int, err error) {
	info, err := os.Stat(path)
	if err != nil {
		return "", nil, err
	}
	if index, ok := indexOf(info.Name()); ok && !info.IsDir() {
		dir = filepath.Join(path, "..", "..")
		if twin, err := os.Stat(filepath.Join(dir, sceneFile(index))); err == nil && os.SameFile(info, twin) {
			return dir, []int{index}, nil
		}
	}
	dir = path
	if parent, err := os.Stat(filepath.Join(path, "..", scenesDir)); err == nil && os.SameFile(info, parent) {
		dir = filepath.Join(path, "..")
	}
	if indices, _ = sceneIndices(dir); len(indices) == 0 {
		return "", nil, fmt.Errorf("%s: found no tabletop scene; give a dataset, or a file such as DIR/%s", path, sceneFile(0))
	}
	return dir, indices, nil
}

// redraw renders the views that lack a file, or all of them with overwrite. The scene file keeps
// describing the pictures on disk: a view whose picture is drawn is measured again.
func redraw(ctx context.Context, studio *pipeline.Studio, dir string, index int, overwrite bool) error {
	if studio.Output.Has(pipeline.Flow) {
		return errNoFlow
	}
	path := filepath.Join(dir, sceneFile(index))
	rec, err := readRecord(path)
	if err != nil {
		return err
	}
	if err := rec.resize(dir, studio.Output, overwrite); err != nil {
		return &textfile.Error{Path: path, Err: err}
	}
	jobs, err := rec.loadJobs(dir)
	if err != nil {
		return &textfile.Error{Path: path, Err: err}
	}
	var shots []pipeline.Shot
	var views []int
	fresh := make([]bool, len(jobs))
	for i, v := range rec.Scene.Views {
		image := filepath.Join(dir, v.Image)
		fresh[i] = overwrite || missing(image)
		if fresh[i] || slices.ContainsFunc(studio.Output.Files(image, false), missing) {
			jobs[i].Want = frame.Contrast
			shots = append(shots, pipeline.Shot{Job: jobs[i], Path: image, KeepExisting: !overwrite})
			views = append(views, i)
		}
	}
	takes, err := studio.Shoot(ctx, shots...)
	if err != nil || !slices.Contains(fresh, true) {
		return err
	}
	for k, i := range views {
		if fresh[i] {
			rec.Views[i] = newView(rec.Scene.Views[i], takes[k].Objects, rec.Limits.Metric.formula())
		}
	}
	return dataset.WriteJSON(path, rec)
}

func missing(path string) bool { return !dataset.Exists(path) }

// resize gives the views the size that was asked for, if any.
func (rec *record) resize(dir string, output pipeline.Output, overwrite bool) error {
	for i := range rec.Scene.Views {
		v := &rec.Scene.Views[i]
		if output.Width == 0 || v.Width == output.Width && v.Height == output.Height {
			continue
		}
		if !overwrite && !missing(filepath.Join(dir, v.Image)) {
			return fmt.Errorf("%s is %dx%d; add --overwrite to draw it again at %dx%d, or leave out --size",
				v.Image, v.Width, v.Height, output.Width, output.Height)
		}
		v.Width, v.Height = output.Width, output.Height
	}
	return nil
}

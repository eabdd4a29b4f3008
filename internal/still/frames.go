package still

import (
	"encoding/json"
	"io"

	"github.com/sightline/sightline/annotate"
	"github.com/sightline/sightline/gpu/frame"
	"github.com/sightline/sightline/internal/dataset"
	"github.com/sightline/sightline/scene"
)

// line is one picture's line of NAME.frames.jsonl.
type line struct {
	Frame   int        `json:"frame"`
	Image   string     `json:"image"`
	Width   int        `json:"width"`
	Height  int        `json:"height"`
	Camera  camera     `json:"camera"`
	Objects []sighting `json:"objects"`
}

type camera struct {
	Name          string        `json:"name"`
	Position      scene.Vec3    `json:"position"`
	Yaw           float64       `json:"yaw_deg"`
	Pitch         float64       `json:"pitch_deg"`
	FOV           float64       `json:"fov_deg"`
	Intrinsics    [3][3]float64 `json:"intrinsics"`
	WorldToCamera [4][4]float64 `json:"world_to_camera"`
}

type sighting struct {
	ID   int    `json:"id"`
	Name string `json:"name"`
	annotate.Visibility
}

func newLine(index int, image string, stage *scene.Stage, measured []frame.Measurement) line {
	view := stage.Views[index]
	c := view.Camera
	l := line{Frame: index, Image: image, Width: view.Width, Height: view.Height, Objects: make([]sighting, len(measured))}
	l.Camera = camera{view.Name, c.Position, round(c.Yaw), round(c.Pitch), round(c.FOV), c.Intrinsics(view.Width, view.Height), c.WorldToCamera()}
	for i := range 3 {
		for _, row := range [][]float64{l.Camera.Position[i : i+1], l.Camera.Intrinsics[i][:], l.Camera.WorldToCamera[i][:]} {
			for k, v := range row {
				row[k] = round(v)
			}
		}
	}
	for i, m := range measured {
		l.Objects[i] = sighting{i + 1, stage.World.Objects[i].Name, annotate.Measure(m)}
	}
	return l
}

func round(v float64) float64 { return annotate.Round(v, 8) }

func writeLines(path string, lines []line) error {
	return dataset.WriteStream(path, func(w io.Writer) error {
		encoder := json.NewEncoder(w)
		for _, l := range lines {
			if err := encoder.Encode(l); err != nil {
				return err
			}
		}
		return nil
	})
}

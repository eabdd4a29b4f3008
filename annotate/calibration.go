package annotate

import "github.com/sightline/sightline/scene"

// Calibration is a camera as all files store it for other programs: OpenCV's matrices, as rows.
type Calibration struct {
	Intrinsics    [3][3]float64 `json:"intrinsics"`
	WorldToCamera [4][4]float64 `json:"world_to_camera"`
}

// Calibrate returns the stored form of a camera that takes pictures of that size.
func Calibrate(camera scene.Camera, width, height int) Calibration {
	c := Calibration{camera.Intrinsics(width, height), camera.WorldToCamera()}
	for i := range 3 {
		for _, row := range [][]float64{c.Intrinsics[i][:], c.WorldToCamera[i][:]} {
			for k, v := range row {
				row[k] = Round(v, 8)
			}
		}
	}
	return c
}

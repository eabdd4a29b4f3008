package annotate

import (
	"math"
	"slices"

	"github.com/sightline/sightline/gpu/frame"
	"github.com/sightline/sightline/scene"
)

// AppendFlow appends to dst the optical flow of a frame that was rendered with frame.Depth through
// the camera from: for each pixel, how many pixels right and down its point lies in the picture of
// the camera to. Both are NaN for a point behind that camera. The sky is infinitely far, so it
// flows only when the camera turns.
func AppendFlow(dst []float32, f *frame.Frame, from, to scene.Camera) []float32 {
	// inNext takes a world vector to the next camera's axes, with x and y scaled to pixels.
	nextRight, nextDown, nextForward := to.Axes()
	nextFocal := to.Focal(f.Width)
	inNext := func(v scene.Vec3) scene.Vec3 {
		return scene.Vec3{v.Dot(nextRight) * nextFocal, v.Dot(nextDown) * nextFocal, v.Dot(nextForward)}
	}
	right, down, forward := from.Axes()
	pixel := 1 / from.Focal(f.Width)
	perColumn, perRow, middle := inNext(right.Mul(pixel)), inNext(down.Mul(pixel)), inNext(forward)
	origin := inNext(from.Position.Sub(to.Position))

	nan := float32(math.NaN())
	dst = slices.Grow(dst, 2*len(f.Depth))
	for row := range len(f.Depth) / max(f.Width, 1) {
		y := float64(row) - float64(f.Height-1)/2
		ray := middle.Add(perRow.Mul(y))
		for column, depth := range f.Depth[row*f.Width:][:f.Width] {
			// The point divided by its depth projects to the same pixel, and is finite for the sky too.
			x, nearness := float64(column)-float64(f.Width-1)/2, 1/float64(depth)
			z := ray[2] + perColumn[2]*x + origin[2]*nearness
			if z <= 0 {
				dst = append(dst, nan, nan)
				continue
			}
			dst = append(dst,
				float32((ray[0]+perColumn[0]*x+origin[0]*nearness)/z-x),
				float32((ray[1]+perColumn[1]*x+origin[1]*nearness)/z-y))
		}
	}
	return dst
}

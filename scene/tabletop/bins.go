package tabletop

import (
	"cmp"
	"math"
	"math/rand/v2"
	"slices"

	"github.com/sightline/sightline/scene"
)

// Distances in metres. The gaps are what make an object's place obvious.
const (
	binSide  = 0.28 // holds the largest object at any yaw
	edgeGap  = 0.04 // from the table's edge in to the bins on it
	underGap = 0.07 // from its front and back edges in to the bins under it
	sideGap  = 0.3  // from its ends out to the bins beside it
	frontGap = 0.45 // from its front edge out to the bins before it
)

// bin is a level rectangle that holds one object.
type bin struct {
	center       scene.Vec3
	halfX, halfY float64
}

// bins divides a place into bins at least side wide, and returns them in the order to try them:
// at random, but leaning towards the table so that a few objects do not stray.
func (t *Table) bins(r *rand.Rand, place string, side float64) []bin {
	x, y, height := t.Dimensions[0]/2, t.Dimensions[1]/2, t.Dimensions[2]
	var bins []bin
	switch place {
	case on:
		bins = grid(-x+edgeGap, x-edgeGap, -y+edgeGap, y-edgeGap, height, side)
	case under:
		bins = grid(-x+legZone, x-legZone, -y+underGap, y-underGap, 0, side)
	case left:
		bins = grid(-x-sideGap-7*side, -x-sideGap, -y, y, 0, side)
	case right:
		bins = grid(x+sideGap, x+sideGap+7*side, -y, y, 0, side)
	case front:
		bins = grid(-x+legZone/2, x-legZone/2, -y-frontGap-5*side, -y-frontGap, 0, side)
	}
	rank := make(map[bin]float64, len(bins))
	for _, b := range bins {
		rank[b] = max(0, math.Abs(b.center[0])-x, -b.center[1]-y) + 0.7*r.Float64()
	}
	slices.SortStableFunc(bins, func(a, b bin) int { return cmp.Compare(rank[a], rank[b]) })
	return bins
}

func grid(x0, x1, y0, y1, z, side float64) []bin {
	columns, rows := int((x1-x0)/side+1e-6), int((y1-y0)/side+1e-6)
	dx, dy := (x1-x0)/float64(columns), (y1-y0)/float64(rows)
	bins := make([]bin, 0, columns*rows)
	for row := range rows {
		for column := range columns {
			center := scene.Vec3{x0 + (float64(column)+0.5)*dx, y0 + (float64(row)+0.5)*dy, z}
			bins = append(bins, bin{center, dx / 2, dy / 2})
		}
	}
	return bins
}

package shapes

import (
	"image"
	"image/color"
	"slices"

	"github.com/sightline/sightline/scene"
)

// ChangedPixels counts the pixels of the scene that a twin's mask changes. It paints only the stretch
// of each row that the masked figures cover, which costs far less than comparing two pictures.
func (s *Scene) ChangedPixels(mask *Mask) int {
	figures, gone := s.Canvas().Figures, s.removedBy(mask)
	strips := make([]strip, len(figures))
	var area image.Rectangle
	for i := range figures {
		f := &figures[i]
		strips[i] = strip{figure: f, bounds: f.Bounds(), gone: gone[f.ID-1], y: -3, ink: inkOf(f.Fill)}
		if strips[i].gone {
			area = area.Union(strips[i].bounds)
		}
	}
	area = area.Intersect(image.Rect(0, 0, s.Width, s.Height))

	changed := 0
	before, after := make([]ink, s.Width), make([]ink, s.Width)
	for y := area.Min.Y; y < area.Max.Y; y++ {
		from, to := area.Max.X, area.Min.X
		for i := range strips {
			if t := &strips[i]; t.gone && t.reaches(y, area.Min.X, area.Max.X) {
				t.moveTo(y)
				from, to = min(from, max(t.row.from, 0)), max(to, min(t.row.to, s.Width))
			}
		}
		if from >= to {
			continue
		}
		clear(before[from:to])
		clear(after[from:to])
		for i := range strips {
			if t := &strips[i]; t.reaches(y, from, to) {
				t.moveTo(y)
				if t.paint(before[:to], from); !t.gone {
					t.paint(after[:to], from)
				}
			}
		}
		for x := from; x < to; x++ {
			if before[x] != after[x] {
				changed++
			}
		}
	}
	return changed
}

// removedBy says, for each object of the canvas, whether a mask removes it.
func (s *Scene) removedBy(mask *Mask) []bool {
	gone := make([]bool, 0, len(s.Entities)+len(s.Relations))
	isMasked := func(id int) bool { return mask.Type == ObjectMask && mask.Item == id }
	for _, e := range s.Entities {
		gone = append(gone, isMasked(e.ID))
	}
	for i, r := range s.Relations {
		if r.HasArrow() {
			gone = append(gone, isMasked(r.Subject) || isMasked(r.Object) || mask.Type == RelationMask && mask.Item == i)
		}
	}
	return gone
}

// ink stands for a colour: 0 is white, 1 is black, and the fills follow.
type ink uint8

const blackInk ink = 1

func inkOf(c color.RGBA) ink { return ink(slices.Index(fills, c) + 2) }

// strip follows a figure down the rows. An outline depends on the rows above and below.
type strip struct {
	figure            *scene.Figure
	bounds            image.Rectangle
	ink               ink
	gone              bool
	y                 int
	above, row, below span
}

// span is a half-open range of pixels in a row.
type span struct{ from, to int }

func (t *strip) reaches(y, from, to int) bool {
	return y >= t.bounds.Min.Y && y < t.bounds.Max.Y && from < t.bounds.Max.X && to > t.bounds.Min.X
}

func (t *strip) moveTo(y int) {
	for t.y = max(t.y, y-3); t.y < y; t.y++ {
		x0, x1 := t.figure.Span(t.y + 2)
		t.above, t.row, t.below = t.row, t.below, span{x0, x1 + 1}
	}
}

// paint paints the figure into row[from:].
func (t *strip) paint(row []ink, from int) {
	fill := func(s span, with ink) {
		for x := max(s.from, from); x < min(s.to, len(row)); x++ {
			row[x] = with
		}
	}
	fill(t.row, blackInk)
	if t.figure.Outlined {
		fill(span{max(t.row.from+1, t.above.from, t.below.from), min(t.row.to-1, t.above.to, t.below.to)}, t.ink)
	}
}

package viewer

import (
	"bytes"
	"fmt"
	"image"
	"image/color"
	"image/png"
	"math"
	"slices"
	"strconv"

	"github.com/lucasb-eyer/go-colorful"

	"github.com/sightline/sightline/gpu/frame"
	"github.com/sightline/sightline/internal/sceneplot"
)

// The screen, in points: the picture at the top left, the list to its right, and a footer below both.
const (
	margin       = 12
	listWidth    = 320
	footerHeight = 4*(lineHeight+2) + margin
)

// UsualSize is the size of a window that shows a frame of 960x640 pixel for pixel, and SmallestSize
// that of one with just room for the keys.
var (
	UsualSize    = image.Pt(960+listWidth, 640+footerHeight)
	SmallestSize = image.Pt(860, 400)
)

var (
	backdrop   = color.RGBA{18, 20, 24, 255}
	panel      = color.RGBA{32, 35, 41, 255}
	keyCap     = color.RGBA{66, 72, 84, 255}
	shade      = color.RGBA{0, 0, 0, 170}
	ink        = color.RGBA{236, 238, 242, 255}
	faintInk   = color.RGBA{160, 167, 179, 255}
	newsInk    = color.RGBA{125, 211, 252, 255}
	warningInk = color.RGBA{253, 186, 90, 255}
)

// draw returns the whole screen.
func (v *Viewer) draw(size image.Point, scale float64) *image.RGBA {
	s := newSheet(size, scale)
	all := image.Rectangle{Max: s.size()}
	split := image.Pt(max(all.Max.X-listWidth, 0), max(all.Max.Y-footerHeight, 0))
	stage := image.Rectangle{Max: split}
	s.fill(all.Inset(-1), panel)
	s.fill(stage, backdrop)
	if v.showMap {
		s.place(v.walkMap(), stage, true)
	} else if covered := s.place(v.picture(), stage, !v.showIDs); !v.hideNumbers {
		v.drawNumbers(s, covered)
	}
	v.drawList(s, image.Rect(split.X, 0, all.Max.X, split.Y).Inset(margin))
	v.drawFooter(s, split.Y+margin/2, all.Max.X-margin)
	return s.RGBA
}

func (v *Viewer) picture() *image.RGBA {
	if v.showIDs {
		return idPicture(&v.frame)
	}
	return v.frame.Image()
}

// walkMap returns the scene's map, with the walk as far as the present frame.
func (v *Viewer) walkMap() image.Image {
	sofar := v.walk.Scene
	sofar.Moves = sofar.Moves[:v.walk.frame]
	picture, _ := png.Decode(bytes.NewReader(sceneplot.PNG(&sofar))) // it has just been encoded
	return picture
}

func idPicture(f *frame.Frame) *image.RGBA {
	palette := make([]color.RGBA, len(f.Objects)+1)
	for id := range palette {
		palette[id] = idColor(id)
	}
	picture := image.NewRGBA(image.Rect(0, 0, f.Width, f.Height))
	for i, id := range f.IDs {
		picture.SetRGBA(i%f.Width, i/f.Width, palette[id])
	}
	return picture
}

// idColor is black for ID 0. Hues are a golden angle apart, and lightness goes round three levels.
func idColor(id int) color.RGBA {
	if id == 0 {
		return color.RGBA{A: 255}
	}
	return opaque(colorful.Hsl(math.Mod(float64(id)*137.508, 360), 0.8, 0.4+0.17*float64(id%3)))
}

func opaque(c colorful.Color) color.RGBA {
	r, g, b := c.Clamped().RGB255()
	return color.RGBA{r, g, b, 255}
}

// drawNumbers puts each object's place in the list above it. Numbers that would collide stack up.
func (v *Viewer) drawNumbers(s *sheet, picture image.Rectangle) {
	zoom := float64(picture.Dx()) / float64(v.frame.Width)
	var taken []image.Rectangle
	for i, seen := range v.seen {
		m, text := v.frame.Objects[seen.Object], strconv.Itoa(i+1)
		top := picture.Min.Add(image.Pt(int((m.Centroid[0]+0.5)*zoom), int(float64(m.Box[1])*zoom)))
		width := s.width(text) + 6
		x := max(min(top.X-width/2, picture.Max.X-width), picture.Min.X)
		tag := image.Rect(0, 0, width, lineHeight-2).Add(image.Pt(x, max(top.Y-lineHeight-2, picture.Min.Y)))
		for tag.In(picture) && slices.ContainsFunc(taken, tag.Overlaps) {
			tag = tag.Sub(image.Pt(0, lineHeight))
		}
		if tag.In(picture) {
			taken = append(taken, tag)
			s.fill(image.Rect(top.X, tag.Max.Y, top.X+1, max(top.Y, tag.Max.Y)), shade)
			s.fill(tag, shade)
			s.write(text, x+3, tag.Min.Y-1, ink)
		}
	}
}

func (v *Viewer) drawList(s *sheet, area image.Rectangle) {
	left, right, y := area.Min.X, area.Max.X, area.Min.Y
	writeRight := func(text string, x int) { s.write(text, x-s.width(text), y, faintInk) }
	s.write(fmt.Sprintf("%d visible, left to right", len(v.seen)), left, y, ink)
	writeRight("of the frame", right)
	y += lineHeight + 6

	rows := max((area.Max.Y-y)/lineHeight, 1)
	if len(v.seen) > rows {
		rows-- // for the last line
	}
	v.scroll = max(min(v.scroll, len(v.seen)-rows), 0)
	end := min(v.scroll+rows, len(v.seen))
	x := left + max(s.width(strconv.Itoa(len(v.seen))), 16)
	for i := v.scroll; i < end; i++ {
		seen := v.seen[i]
		writeRight(strconv.Itoa(i+1), x)
		swatch := image.Rect(x+8, y+3, x+22, y+17)
		s.fill(swatch, keyCap)
		s.fill(swatch.Inset(1), v.swatch(seen.Object))
		s.write(s.shorten(v.walk.Objects[seen.Object].Name, right-x-80), x+28, y, ink)
		writeRight(fmt.Sprintf("%.2f%%", seen.Share), right)
		y += lineHeight
	}
	if len(v.seen) > rows {
		s.write(fmt.Sprintf("%d more: scroll with the mouse wheel", len(v.seen)-rows), left, y, newsInk)
	}
}

// swatch returns the colour by which to find an object in the picture.
func (v *Viewer) swatch(object int) color.RGBA {
	if v.showIDs && !v.showMap {
		return idColor(object + 1)
	}
	c := v.walk.Objects[object].Material.Color
	return opaque(colorful.LinearRgb(c[0], c[1], c[2]))
}

func (v *Viewer) drawFooter(s *sheet, y, right int) {
	const pitch = lineHeight + 2
	x := s.write(s.shorten(v.heading(), right/2), margin, y, ink)
	s.write(v.whereabouts(), x+2*margin, y, faintInk)
	messageInk := newsInk
	if v.warning {
		messageInk = warningInk
	}
	s.write(s.shorten(v.message, right-margin), margin, y+pitch, messageInk)
	for i, row := range v.bindings() {
		x, y := margin, y+(2+i)*pitch
		for _, b := range row {
			if b.help != "" {
				s.fill(image.Rect(x, y+1, x+s.width(b.keys[0])+10, y+lineHeight), keyCap)
				x = s.write(b.help, s.write(b.keys[0], x+5, y, ink)+10, y, faintInk) + 14
			}
		}
	}
}

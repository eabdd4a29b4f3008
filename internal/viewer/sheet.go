package viewer

import (
	"image"
	"image/color"
	"math"
	"sync"

	"golang.org/x/image/draw"
	"golang.org/x/image/font"
	"golang.org/x/image/font/gofont/goregular"
	"golang.org/x/image/font/opentype"
	"golang.org/x/image/math/fixed"
)

// sheet is a picture to draw on. Its methods take points, each of which is scale pixels.
type sheet struct {
	*image.RGBA
	scale float64
	face  font.Face
}

// lineHeight is the height of a line of text, in points.
const lineHeight = 20

var typeface = sync.OnceValue(func() *opentype.Font {
	parsed, _ := opentype.Parse(goregular.TTF) // the font is part of the program
	return parsed
})

func newSheet(size image.Point, scale float64) *sheet {
	scale = max(scale, 1)
	face, _ := opentype.NewFace(typeface(), &opentype.FaceOptions{Size: 14 * scale, DPI: 72, Hinting: font.HintingFull})
	return &sheet{image.NewRGBA(image.Rectangle{Max: size}), scale, face}
}

func scaled(p image.Point, factor float64) image.Point {
	return image.Pt(int(math.Round(float64(p.X)*factor)), int(math.Round(float64(p.Y)*factor)))
}

func (s *sheet) size() image.Point { return scaled(s.Rect.Max, 1/s.scale) }

func (s *sheet) pixels(r image.Rectangle) image.Rectangle {
	return image.Rectangle{scaled(r.Min, s.scale), scaled(r.Max, s.scale)}
}

func (s *sheet) fill(r image.Rectangle, c color.Color) {
	draw.Draw(s.RGBA, s.pixels(r), image.NewUniform(c), image.Point{}, draw.Over)
}

// place draws a picture as large as fits in an area, and returns the part that it covers. Unless
// smooth is set, it makes no colour that the picture lacks.
func (s *sheet) place(picture image.Image, area image.Rectangle, smooth bool) image.Rectangle {
	from := picture.Bounds()
	size := scaled(from.Size(), min(float64(area.Dx())/float64(from.Dx()), float64(area.Dy())/float64(from.Dy())))
	covered := image.Rectangle{Max: size}.Add(area.Min.Add(area.Size().Sub(size).Div(2)))
	switch to := s.pixels(covered); {
	case to.Size() == from.Size():
		draw.Draw(s.RGBA, to, picture, from.Min, draw.Src)
	case smooth && to.Dx() < from.Dx():
		draw.BiLinear.Scale(s.RGBA, to, picture, from, draw.Src, nil)
	case smooth:
		draw.ApproxBiLinear.Scale(s.RGBA, to, picture, from, draw.Src, nil)
	default:
		draw.NearestNeighbor.Scale(s.RGBA, to, picture, from, draw.Src, nil)
	}
	return covered
}

func (s *sheet) width(text string) int {
	return int(math.Ceil(float64(font.MeasureString(s.face, text).Ceil()) / s.scale))
}

// write draws a line of text from its top left corner, and returns the x at which it ends.
func (s *sheet) write(text string, x, y int, c color.Color) int {
	dot := scaled(image.Pt(x, y+15), s.scale)
	(&font.Drawer{Dst: s.RGBA, Src: image.NewUniform(c), Face: s.face, Dot: fixed.P(dot.X, dot.Y)}).DrawString(text)
	return x + s.width(text)
}

// shorten cuts the middle out of a text that is wider than width: names and paths differ at their ends.
func (s *sheet) shorten(text string, width int) string {
	letters := []rune(text)
	for keep := min(len(letters)/2, width/4); keep >= 0 && s.width(text) > width; keep-- {
		text = string(letters[:keep]) + "…" + string(letters[len(letters)-keep:])
	}
	return text
}

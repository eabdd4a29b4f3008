package audit

import (
	"bytes"
	"fmt"
	"image"
	"image/color"
	"image/draw"
	"image/png"
	"os"
	"path/filepath"
	"slices"

	"github.com/sightline/sightline/internal/dataset"
)

// shapesSlack is how far, in pixels, a painted edge may lie from the ideal one.
const shapesSlack = 2.0

var (
	shapesWhite = color.RGBA{255, 255, 255, 255}
	shapesBlack = color.RGBA{0, 0, 0, 255}
)

func checkShapesPictures(dir string, sample *dataset.Sample, scene, twin *shapesScene, out *findings) {
	picture := checkShapesPicture(dir, sample.Images[0], scene, out)
	if twin == nil {
		return
	}
	masked := checkShapesPicture(dir, sample.Twin.Image, twin, out)
	if picture == nil || masked == nil || picture.Rect != masked.Rect {
		return
	}
	// A twin of another tool's picture is drawn again two pixels beyond the masked thing.
	allowed := newShapesRegion(picture.Rect)
	for _, f := range scene.figuresNotIn(twin) {
		allowed.add(f, 2*shapesSlack+2)
	}
	changed, stray := 0, 0
	for i := range allowed.pixels {
		if [4]byte(picture.Pix[4*i:]) != [4]byte(masked.Pix[4*i:]) {
			if changed++; !allowed.pixels[i] {
				stray++
			}
		}
	}
	if stray > 0 {
		out.file(BrokenRule, sample.Twin.Image.Path, "%d pixels differ from the unmasked picture away from the masked thing", stray)
	} else if stated := twin.Mask.Changed; stated != nil && *stated != changed {
		out.file(WrongLabel, twin.file, "changed_pixels is %d, but the pictures differ in %d", *stated, changed)
	}
}

// figuresNotIn returns the figures of the entities and arrows that a twin lacks.
func (s *shapesScene) figuresNotIn(twin *shapesScene) (figures []shapesFigure) {
	kept := map[[2]int]bool{}
	for _, e := range twin.Entities {
		kept[[2]int{e.ID, e.ID}] = true
	}
	for _, r := range twin.Relations {
		kept[[2]int{r.Subject, r.Object}] = r.drawn()
	}
	for _, e := range s.Entities {
		if !kept[[2]int{e.ID, e.ID}] {
			figures = append(figures, s.outline(e))
		}
	}
	for _, r := range s.Relations {
		if r.drawn() && !kept[[2]int{r.Subject, r.Object}] {
			shaft, head := s.arrow(r)
			figures = append(figures, shaft, head)
		}
	}
	return figures
}

// checkShapesPicture returns the picture, or nil if there is no exact one to check.
func checkShapesPicture(dir string, file dataset.Image, s *shapesScene, out *findings) *image.RGBA {
	data, _ := os.ReadFile(filepath.Join(dir, file.Path)) // missing and broken pictures are reported elsewhere
	config, format, err := image.DecodeConfig(bytes.NewReader(data))
	if err != nil || [2]int{config.Width, config.Height} != s.Size {
		return nil
	} else if format != "png" {
		out.note("Only PNG pictures are compared with their annotations, since other formats blur edges.")
		return nil
	}
	decoded, err := png.Decode(bytes.NewReader(data))
	if err != nil {
		return nil
	}
	picture := image.NewRGBA(decoded.Bounds())
	draw.Draw(picture, picture.Rect, decoded, image.Point{}, draw.Src)
	for _, fault := range s.compare(picture) {
		out.file(WrongLabel, s.file, "%s does not match: %s", file.Path, fault)
	}
	return picture
}

// compare lists the ways in which a picture is not what the annotation says.
func (s *shapesScene) compare(picture *image.RGBA) (faults []string) {
	arrows := newShapesRegion(picture.Rect)
	for i, r := range s.Relations {
		if !r.drawn() {
			continue
		}
		shaft, head := s.arrow(r)
		arrows.add(shaft, shapesSlack)
		arrows.add(head, shapesSlack+1)
		if !hasBlackAlong(picture, shaft) || shapesMismatches(picture, head, 1.25, shapesBlack, nil) > 0 {
			faults = append(faults, fmt.Sprintf("it has no arrow from entity %d to %d, as relations[%d] says", r.Subject, r.Object, i))
		}
	}
	// The original generator's entities can overlap. Pixels that two things claim prove nothing.
	painted, contested := shapesRegion{picture.Rect, slices.Clone(arrows.pixels)}, arrows
	for _, e := range s.Entities {
		s.outline(e).eachWithin(shapesSlack, picture.Rect, func(y, from, to int) {
			for i := y*picture.Rect.Dx() + from; i < y*picture.Rect.Dx()+to; i++ {
				contested.pixels[i], painted.pixels[i] = painted.pixels[i], true
			}
		})
	}
	for _, e := range s.Entities {
		outline := s.outline(e)
		box := image.Rect(e.Box.X0, e.Box.Y0, e.Box.X1+1, e.Box.Y1+1)
		if shapesMismatches(picture, outline, shapesSlack, shapesColors[e.Color], &contested) > 0 {
			faults = append(faults, fmt.Sprintf("it has no %s %s at %v", e.Size, e.name(), e.Center))
		} else if extent := paintedExtent(picture, outline, contested); extent != box.Intersect(picture.Rect) {
			faults = append(faults, fmt.Sprintf("entity %d is painted from %v to %v, which is not its bbox", e.ID, extent.Min, extent.Max.Sub(image.Pt(1, 1))))
		}
	}
	stray := 0
	for i, explained := range painted.pixels {
		if !explained && [4]byte(picture.Pix[4*i:]) != [4]byte{255, 255, 255, 255} {
			stray++
		}
	}
	if stray > 0 {
		faults = append(faults, fmt.Sprintf("%d pixels are painted where it lists nothing", stray))
	}
	return faults
}

// shapesMismatches counts the pixels at some depth inside a figure, and not covered, that lack its colour.
func shapesMismatches(picture *image.RGBA, f shapesFigure, depth float64, want color.RGBA, covered *shapesRegion) (n int) {
	eachPixel(f.bounds(0).Intersect(picture.Rect), func(x, y int) {
		if picture.RGBAAt(x, y) != want && (covered == nil || !covered.has(x, y)) && f.distance(shapesAt(x, y)) < -depth {
			n++
		}
	})
	return n
}

// paintedExtent returns the box of the paint on and around an outline. Where the paint may be
// another thing's, it looks no farther than the outline's own box.
func paintedExtent(picture *image.RGBA, outline shapesFigure, contested shapesRegion) (extent image.Rectangle) {
	ideal := outline.bounds(0.5)
	outline.eachWithin(shapesSlack, picture.Rect, func(y, from, to int) {
		for x := from; x < to; x++ {
			if p := image.Pt(x, y); !p.In(extent) && picture.RGBAAt(x, y) != shapesWhite && (p.In(ideal) || !contested.has(x, y)) {
				extent = extent.Union(image.Rect(x, y, x+1, y+1))
			}
		}
	})
	return extent
}

// hasBlackAlong reports whether a black pixel is near every one of some points along a shaft.
func hasBlackAlong(picture *image.RGBA, shaft shapesFigure) bool {
	const stops = 16
	from, to := shaft.corners[0], shaft.corners[1]
	for i := 1.0; i < stops; i++ {
		found := false
		eachPixel(shapesFigure{corners: []shapesPoint{from + (to-from)*complex(i/stops, 0)}}.bounds(shapesSlack), func(x, y int) {
			found = found || picture.RGBAAt(x, y) == shapesBlack
		})
		if !found {
			return false
		}
	}
	return true
}

// shapesRegion is a set of a picture's pixels.
type shapesRegion struct {
	frame  image.Rectangle
	pixels []bool
}

func newShapesRegion(frame image.Rectangle) shapesRegion {
	return shapesRegion{frame, make([]bool, frame.Dx()*frame.Dy())}
}

func (r shapesRegion) has(x, y int) bool { return r.pixels[y*r.frame.Dx()+x] }

// add takes in all within a margin of a figure.
func (r shapesRegion) add(f shapesFigure, margin float64) {
	f.eachWithin(margin, r.frame, func(y, from, to int) {
		for x := from; x < to; x++ {
			r.pixels[y*r.frame.Dx()+x] = true
		}
	})
}

func shapesAt(x, y int) shapesPoint { return complex(float64(x), float64(y)) }

func eachPixel(area image.Rectangle, visit func(x, y int)) {
	for y := area.Min.Y; y < area.Max.Y; y++ {
		for x := area.Min.X; x < area.Max.X; x++ {
			visit(x, y)
		}
	}
}

package golden

import (
	"fmt"
	"image"
	"image/color"
	"math"
)

// level is one step of an 8-bit channel on the 16-bit scale of color.Color.
const level = 257

// Tolerance says how far two pictures may differ. The zero value allows no difference at all, not
// even in the low bits of a 16-bit picture.
type Tolerance struct {
	// Levels is the difference in a channel, out of 255, up to which two pixels count as equal.
	Levels int
	// Share is the fraction of the pixels that may differ by more.
	Share float64
	// PSNR is the lowest peak signal-to-noise ratio allowed, in dB. Set Share to 1 to go by it alone.
	PSNR float64
}

// Difference is how far two pictures differ.
type Difference struct {
	// Pixels is how many differ by more than the tolerance's Levels.
	Pixels int
	// Levels is the largest difference in a channel, out of 255, rounded up.
	Levels int
	// PSNR is taken over red, green and blue, in dB. It is +Inf if they are all equal.
	PSNR float64
	// Image shows the wanted picture in dim grey, with the counted Pixels in red and smaller
	// differences in blue. It is nil if the sizes differ.
	Image *image.RGBA
}

// Compare measures how got differs from want. The error is nil if that is within the tolerance.
func Compare(got, want image.Image, tolerance Tolerance) (Difference, error) {
	size := want.Bounds().Size()
	if s := got.Bounds().Size(); s != size {
		return Difference{}, fmt.Errorf("the picture is %dx%d, but should be %dx%d", s.X, s.Y, size.X, size.Y)
	}
	d := measure(got, want, tolerance.Levels)
	allowed := int(tolerance.Share * float64(size.X*size.Y))
	switch {
	case d.Pixels > allowed:
		return d, fmt.Errorf("pixels off by more than %d levels: %d, with %d allowed (largest difference %d, PSNR %.1f dB)",
			tolerance.Levels, d.Pixels, allowed, d.Levels, d.PSNR)
	case d.PSNR < tolerance.PSNR:
		return d, fmt.Errorf("the PSNR is %.1f dB, but must be at least %g dB", d.PSNR, tolerance.PSNR)
	}
	return d, nil
}

func measure(got, want image.Image, levels int) Difference {
	size, gotAt, wantAt := want.Bounds().Size(), got.Bounds().Min, want.Bounds().Min
	d := Difference{PSNR: math.Inf(1), Image: image.NewRGBA(image.Rectangle{Max: size})}
	var squares float64
	for y := range size.Y {
		for x := range size.X {
			a, b := channels(got.At(gotAt.X+x, gotAt.Y+y)), channels(want.At(wantAt.X+x, wantAt.Y+y))
			gap := 0
			for c := range a {
				gap = max(gap, a[c]-b[c], b[c]-a[c])
			}
			for c := range 3 {
				squares += float64(a[c]-b[c]) * float64(a[c]-b[c])
			}
			d.Levels = max(d.Levels, (gap+level-1)/level)
			grey := uint8((b[0] + b[1] + b[2]) / (9 * level))
			mark := color.RGBA{grey, grey, grey, 255}
			if gap > levels*level {
				d.Pixels++
				mark.R = 255
			} else if gap > 0 {
				mark.B = 200
			}
			d.Image.SetRGBA(x, y, mark)
		}
	}
	if squares > 0 {
		d.PSNR = 20 * math.Log10(math.MaxUint16/math.Sqrt(squares/float64(3*size.X*size.Y)))
	}
	return d
}

func channels(c color.Color) [4]int {
	r, g, b, a := c.RGBA()
	return [4]int{int(r), int(g), int(b), int(a)}
}

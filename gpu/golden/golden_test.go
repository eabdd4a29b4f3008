package golden

import (
	"flag"
	"fmt"
	"image"
	"image/color"
	"math"
	"os"
	"strings"
	"testing"
)

// grey returns a 10x10 picture whose first n pixels are brighter by some levels.
func grey(n int, brighter uint8) *image.Gray {
	picture := image.NewGray(image.Rect(0, 0, 10, 10))
	for i := range picture.Pix {
		if picture.Pix[i] = 100; i < n {
			picture.Pix[i] += brighter
		}
	}
	return picture
}

func TestTolerances(t *testing.T) {
	for _, c := range []struct {
		name      string
		got       image.Image
		tolerance Tolerance
		ok        bool
	}{
		{"equal", grey(0, 0), Tolerance{}, true},
		{"one level", grey(1, 1), Tolerance{}, false},
		{"levels allowed", grey(100, 2), Tolerance{Levels: 2}, true},
		{"levels exceeded", grey(1, 3), Tolerance{Levels: 2}, false},
		{"share allowed", grey(5, 90), Tolerance{Share: 0.05}, true},
		{"share exceeded", grey(6, 90), Tolerance{Share: 0.05}, false},
		{"PSNR reached", grey(100, 1), Tolerance{Share: 1, PSNR: 48}, true},
		{"PSNR missed", grey(100, 1), Tolerance{Share: 1, PSNR: 49}, false},
		{"other size", image.NewGray(image.Rect(0, 0, 10, 9)), Tolerance{Share: 1}, false},
	} {
		if _, err := Compare(c.got, grey(0, 0), c.tolerance); (err == nil) != c.ok {
			t.Errorf("%s: got %v", c.name, err)
		}
	}
}

func TestDifferenceIsMeasured(t *testing.T) {
	d, _ := Compare(grey(25, 51), grey(0, 0), Tolerance{})
	if d.Pixels != 25 || d.Levels != 51 || math.Abs(d.PSNR-20) > 1e-9 {
		t.Errorf("got %d pixels, %d levels and %g dB; want 25, 51 and 20", d.Pixels, d.Levels, d.PSNR)
	}
	if d.Image.RGBAAt(0, 0).R != 255 || d.Image.RGBAAt(9, 9).R == 255 {
		t.Error("the difference image does not mark exactly the changed pixels")
	}
}

func TestNeighbouringIDsDiffer(t *testing.T) {
	a, b := image.NewGray16(image.Rect(0, 0, 1, 1)), image.NewGray16(image.Rect(3, 3, 4, 4))
	a.SetGray16(0, 0, color.Gray16{Y: 1})
	b.SetGray16(3, 3, color.Gray16{Y: 2})
	if d, _ := Compare(a, b, Tolerance{}); d.Pixels != 1 {
		t.Error("IDs 1 and 2 count as equal")
	}
}

// recorder keeps a check's complaint instead of failing.
type recorder struct {
	testing.TB
	complaint string
}

func (r *recorder) Errorf(format string, args ...any) { r.complaint = fmt.Sprintf(format, args...) }

func TestLifeOfAGolden(t *testing.T) {
	t.Chdir(t.TempDir())
	was := fmt.Sprint(Updating())
	t.Cleanup(func() { _ = flag.Set("update", was) })
	check := func(update string, picture image.Image) string {
		if err := flag.Set("update", update); err != nil {
			t.Fatal(err)
		}
		r := &recorder{TB: t}
		Check(r, "suite/case", picture, Tolerance{})
		return r.complaint
	}
	if got := check("false", grey(0, 0)); !strings.Contains(got, "-update") {
		t.Errorf("a missing golden gave %q", got)
	}
	if got := check("true", grey(0, 0)) + check("false", grey(0, 0)); got != "" {
		t.Errorf("an updated golden gave %q", got)
	}
	if got := check("false", grey(3, 9)); !strings.Contains(got, "levels: 3,") {
		t.Errorf("a changed picture gave %q", got)
	}
	for _, what := range []string{"actual", "diff"} {
		if _, err := os.Stat("testdata/failed/suite/case." + what + ".png"); err != nil {
			t.Error(err)
		}
	}
}

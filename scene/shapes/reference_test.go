package shapes

import (
	"archive/tar"
	"bytes"
	"compress/gzip"
	"errors"
	"image"
	"image/color"
	"image/png"
	"io"
	"os"
	"path"
	"slices"
	"strings"
	"testing"

	"github.com/sightline/sightline/internal/testenv"
)

// readReference returns the files of the original generator's dataset by their base names.
func readReference(t *testing.T) map[string][]byte {
	t.Helper()
	data, err := os.ReadFile(testenv.Reference(t, "shapes.tar.gz"))
	if err != nil {
		t.Fatal(err)
	}
	unzipped, err := gzip.NewReader(bytes.NewReader(data))
	if err != nil {
		t.Fatal(err)
	}
	files := map[string][]byte{}
	for archive := tar.NewReader(unzipped); ; {
		header, err := archive.Next()
		if errors.Is(err, io.EOF) {
			return files
		} else if err == nil {
			files[path.Base(header.Name)], err = io.ReadAll(archive)
		}
		if err != nil {
			t.Fatal(err)
		}
	}
}

func TestRedrawingMatchesTheOriginal(t *testing.T) {
	files := readReference(t)
	var painted, matched, blacks, near float64
	for name, text := range files {
		if !strings.HasPrefix(name, "annotation_") {
			continue
		}
		s, err := loadText(t, string(text))
		if err != nil {
			t.Fatal(err)
		}
		decoded, err := png.Decode(bytes.NewReader(files[s.Filename]))
		if err != nil {
			t.Fatal(err)
		}
		theirs, ours := decoded.(*image.RGBA), paint(s)
		for i := range Side * Side {
			x, y := i%Side, i/Side
			want := theirs.RGBAAt(x, y)
			if want == white {
				continue
			}
			if painted++; ours.RGBAAt(x, y) == want {
				matched++
			}
			around := []color.RGBA{ours.RGBAAt(x, y), ours.RGBAAt(x-1, y), ours.RGBAAt(x+1, y), ours.RGBAAt(x, y-1), ours.RGBAAt(x, y+1)}
			if want == black {
				if blacks++; slices.Contains(around, black) {
					near++
				}
			}
		}
	}
	t.Logf("%.2f%% of painted pixels match; %.3f%% of black ones are within 1 px", 100*matched/painted, 100*near/blacks)
	if !(matched >= 0.95*painted && near >= 0.99*blacks && blacks > 0) {
		t.Error("want 95% and 99%")
	}
}

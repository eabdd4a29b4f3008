// Package golden checks pictures in tests against stored ones.
//
// A golden picture called NAME is the file testdata/golden/NAME.png of the package under test.
// "go test -update" writes it. A check that fails leaves NAME.actual.png and NAME.diff.png in
// testdata/failed, a folder for version control to ignore.
//
// In a test binary this package defines the flag -update, unless a package initialised earlier has.
// Tests that keep other golden files ask Updating instead of defining the flag again.
package golden

import (
	"bytes"
	"errors"
	"flag"
	"fmt"
	"image"
	"image/png"
	"io/fs"
	"os"
	"path/filepath"
	"testing"
)

// maxFileSize keeps golden pictures fit for a repository.
const maxFileSize = 1 << 20

func init() {
	if testing.Testing() && flag.Lookup("update") == nil {
		flag.Bool("update", false, "rewrite golden files")
	}
}

// Updating reports whether the test was run with -update.
func Updating() bool {
	f := flag.Lookup("update")
	return f != nil && f.Value.String() == "true"
}

// Check fails the test unless got matches the golden picture of that name. With -update it stores
// got instead. The name may hold slashes, so t.Name() will do.
func Check(t testing.TB, name string, got image.Image, tolerance Tolerance) {
	t.Helper()
	if Updating() {
		if err := save(goldenPath(name), got, maxFileSize); err != nil {
			t.Errorf("%s: %v", name, err)
		}
		return
	}
	want, err := load(name)
	if err != nil {
		fail(t, name, err, got, nil)
		return
	}
	Match(t, name, got, want, tolerance)
}

// Match fails the test unless got matches want. It never stores a golden picture, so it suits a
// second backend: Match(t, name, got, Load(t, name), tolerance).
func Match(t testing.TB, name string, got, want image.Image, tolerance Tolerance) {
	t.Helper()
	if d, err := Compare(got, want, tolerance); err != nil {
		fail(t, name, err, got, d.Image)
	}
}

// Load returns the golden picture of that name, or ends the test.
func Load(t testing.TB, name string) image.Image {
	t.Helper()
	picture, err := load(name)
	if err != nil {
		t.Fatalf("%s: %v", name, err)
	}
	return picture
}

// fail reports the cause, and leaves the evidence on disk.
func fail(t testing.TB, name string, cause error, got image.Image, difference *image.RGBA) {
	t.Helper()
	keep := func(what string, picture image.Image) {
		path := filepath.Join("testdata", "failed", filepath.FromSlash(name)+"."+what+".png")
		if err := save(path, picture, 1<<30); err != nil {
			path = "not saved: " + err.Error()
		}
		cause = fmt.Errorf("%w\n%s: %s", cause, what, path)
	}
	keep("actual", got)
	if difference != nil {
		keep("diff", difference)
	}
	t.Errorf("%s: %v", name, cause)
}

func goldenPath(name string) string {
	return filepath.Join("testdata", "golden", filepath.FromSlash(name)+".png")
}

func load(name string) (image.Image, error) {
	path := goldenPath(name)
	data, err := os.ReadFile(path)
	if errors.Is(err, fs.ErrNotExist) {
		return nil, fmt.Errorf("%s is missing; run the test with -update to write it", path)
	} else if err != nil {
		return nil, err
	}
	picture, err := png.Decode(bytes.NewReader(data))
	if err != nil {
		return nil, fmt.Errorf("%s: %w", path, err)
	}
	return picture, nil
}

func save(path string, picture image.Image, limit int) error {
	var file bytes.Buffer
	encoder := png.Encoder{CompressionLevel: png.BestCompression}
	if err := encoder.Encode(&file, picture); err != nil {
		return err
	}
	if file.Len() > limit {
		return fmt.Errorf("%s would take %d KiB, more than the %d allowed; use a smaller picture", path, file.Len()>>10, limit>>10)
	}
	if err := os.MkdirAll(filepath.Dir(path), 0o777); err != nil {
		return err
	}
	return os.WriteFile(path, file.Bytes(), 0o666)
}

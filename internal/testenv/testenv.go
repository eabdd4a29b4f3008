// Package testenv gives tests what only some machines have: an OpenGL driver and the reference data.
package testenv

import (
	"os"
	"path/filepath"
	"testing"

	"github.com/sightline/sightline/gpu"
)

// Renderer opens a backend until the test ends. Where OpenGL does not work it skips the test, or,
// under SIGHTLINE_REQUIRE_GL, fails it.
func Renderer(tb testing.TB, backend gpu.Backend) gpu.Renderer {
	tb.Helper()
	renderer, err := gpu.Open(gpu.Options{Backend: backend})
	if err != nil && backend == gpu.GL && !RequiresGL() {
		tb.Skip(err)
	} else if err != nil {
		tb.Fatal(err)
	}
	tb.Cleanup(func() {
		if err := renderer.Close(); err != nil {
			tb.Error(err)
		}
	})
	return renderer
}

// RequiresGL reports whether a missing OpenGL driver is a failure.
func RequiresGL() bool { return os.Getenv("SIGHTLINE_REQUIRE_GL") == "1" }

// EachBackend runs a subtest on the CPU and one on OpenGL.
func EachBackend(t *testing.T, test func(t *testing.T, renderer gpu.Renderer)) {
	t.Helper()
	for _, backend := range []gpu.Backend{gpu.CPU, gpu.GL} {
		t.Run(string(backend), func(t *testing.T) { test(t, Renderer(t, backend)) })
	}
}

// Reference returns a path under SIGHTLINE_REFERENCE_DIR, or skips the test if that is not set.
func Reference(tb testing.TB, name string) string {
	tb.Helper()
	dir := os.Getenv("SIGHTLINE_REFERENCE_DIR")
	if dir == "" {
		tb.Skip("SIGHTLINE_REFERENCE_DIR is not set")
	}
	return filepath.Join(dir, name)
}

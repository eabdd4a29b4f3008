//go:build !glfw

package main

import (
	"io"
	"strings"
	"testing"
)

func TestViewSaysHowToGetIt(t *testing.T) {
	var stderr strings.Builder
	code := run(t.Context(), []string{"view", "0001-run"}, io.Discard, &stderr)
	if text := stderr.String(); code != exitFailure || !strings.Contains(text, "make viewer") || !strings.Contains(text, "xorg-dev") {
		t.Errorf("exit code %d: %s", code, text)
	}
}

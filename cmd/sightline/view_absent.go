//go:build !glfw || !cgo || !linux

package main

import (
	"errors"

	"github.com/sightline/sightline/internal/viewer"
)

var errNoViewer = errors.New("this build has no viewer, which needs Linux, cgo and the build tag glfw\n" +
	"install the headers (Debian: gcc pkg-config libgl-dev libegl-dev xorg-dev), and in a checkout run: make viewer\n" +
	"without a window, sightline report shows a run's frames in a browser")

func openWindow() (viewer.Window, error) { return nil, errNoViewer }

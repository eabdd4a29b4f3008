//go:build cgo && linux && !glfw

package opengl

import "fmt"

// windowDevices stands in for EGL in a build with GLFW.
func windowDevices(noEGL error) ([]Device, error) {
	return nil, fmt.Errorf("%w; %s", noEGL, installHint)
}

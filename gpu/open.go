package gpu

import (
	"errors"
	"fmt"
	"os"
	"runtime"
	"strings"

	"github.com/sightline/sightline/gpu/cpu"
	"github.com/sightline/sightline/gpu/opengl"
)

// Open returns the renderer that the options ask for. A device that was named never falls back.
func Open(options Options) (Renderer, error) {
	switch options.Backend {
	case CPU:
		if options.Device != "" {
			return nil, errors.New("a device is an OpenGL device, which the CPU backend does not use")
		}
		return openCPU("")
	case GL:
		return openGL(options.Device, true)
	case Auto, "":
		named := options.Device != "" && !wantsAll(options.Device)
		r, err := openGL(options.Device, named)
		if err != nil && !named {
			return openCPU(err.Error())
		}
		return r, err
	}
	return nil, fmt.Errorf("unknown backend %q: use auto, gl or cpu", options.Backend)
}

func wantsAll(device string) bool { return strings.EqualFold(strings.TrimSpace(device), "all") }

// openGL opens the first of the chosen devices that works, or every GPU among them.
func openGL(request string, allowSoftware bool) (Renderer, error) {
	devices, err := opengl.Devices()
	if err != nil {
		return nil, err
	}
	var visible *string
	if value, ok := os.LookupEnv("CUDA_VISIBLE_DEVICES"); ok {
		visible = &value
	}
	chosen, err := opengl.Choose(devices, request, visible)
	if err != nil {
		return nil, err
	}
	var opened []Renderer
	var failures []string
	for _, device := range chosen {
		if device.Software && !allowSoftware || len(opened) > 0 && (device.Software || !wantsAll(request)) {
			break
		}
		switch r, err := opengl.Open(device); {
		case err != nil:
			failures = append(failures, err.Error())
		case r.Software() && (!allowSoftware || len(opened) > 0):
			_ = r.Close() // it never fails
		default:
			opened = append(opened, glRenderer{r})
		}
	}
	switch {
	case len(opened) > 0:
		return newTeam(opened), nil
	case len(failures) > 0:
		return nil, errors.New(strings.Join(failures, "; "))
	case visible != nil && len(chosen) < len(devices):
		return nil, fmt.Errorf("CUDA_VISIBLE_DEVICES=%q names no GPU here", *visible)
	}
	return nil, errors.New("no hardware GPU; OpenGL has only a software driver here, which is slower")
}

type glRenderer struct{ *opengl.Renderer }

func (r glRenderer) Info() Info { return Info{Backend: GL, Device: r.Device(), InFlight: r.InFlight()} }

func openCPU(reason string) (Renderer, error) {
	r, err := cpu.New()
	if err != nil {
		return nil, err
	}
	return cpuRenderer{r, reason}, nil
}

type cpuRenderer struct {
	*cpu.Renderer
	reason string
}

func (r cpuRenderer) Info() Info {
	return Info{Backend: CPU, Device: r.Device(), Reason: r.reason, InFlight: runtime.GOMAXPROCS(0)}
}

func (cpuRenderer) Close() error { return nil }

//go:build unix

package main

import (
	"bytes"
	"encoding/json"
	"fmt"
	"os"
	"os/exec"
	"path/filepath"
	"runtime"
	"strings"
	"syscall"
	"time"
)

// execute runs a program, and returns its output and its whole cost.
func execute(env []string, name string, args ...string) ([]byte, result, error) {
	cmd := exec.Command(name, args...)
	var stderr bytes.Buffer
	cmd.Env, cmd.Stderr = append(os.Environ(), env...), &stderr
	start := time.Now()
	out, err := cmd.Output()
	if err != nil {
		lines := strings.Split(strings.TrimSpace(stderr.String()), "\n")
		return nil, result{}, fmt.Errorf("%s: %w: %s", name, err, lines[len(lines)-1])
	}
	state := cmd.ProcessState
	r := result{CPU: (state.UserTime() + state.SystemTime()).Seconds(), Wall: time.Since(start).Seconds()}
	if r.peak = state.SysUsage().(*syscall.Rusage).Maxrss; runtime.GOOS != "darwin" {
		r.peak *= 1024
	}
	return out, r, nil
}

// generation is one sightline generate command.
type generation struct {
	kind            string
	samples, frames int // frames a sample
	flags           string
	env             []string
}

// generate runs a generation into a new folder, which it returns. Start-up counts.
func (b *bench) generate(g generation) (result, string, error) {
	dir, err := os.MkdirTemp(b.dir, g.kind)
	if err != nil {
		return result{}, "", err
	}
	args := append([]string{"generate", g.kind, "-o", dir, "-n", fmt.Sprint(g.samples)}, strings.Fields(g.flags)...)
	_, r, err := execute(g.env, b.binary, args...)
	r.Frames = g.samples * g.frames
	return r, dir, err
}

// best repeats a measurement and keeps the fastest, which a shared machine has disturbed least.
func (b *bench) best(measure func() (result, error)) (best result, err error) {
	for i := range max(b.repeats, 1) {
		r, err := measure()
		if err != nil {
			return result{}, err
		}
		if i == 0 || r.Wall < best.Wall {
			best = r
		}
	}
	return best, nil
}

// row measures a generation and prints it. On OpenGL a first sample fills the driver's shader cache.
func (b *bench) row(work string, g generation, compare func(result) string) (result, error) {
	if strings.Contains(g.flags, "--backend gl") {
		if b.gl == "" {
			printNote(work, "no OpenGL here")
			return result{}, nil
		}
		warmUp := g
		warmUp.samples = 1
		if _, _, err := b.generate(warmUp); err != nil {
			return result{}, err
		}
	}
	// Nothing is deleted until the end: a file system is slower to create files after deletions.
	r, err := b.best(func() (result, error) {
		r, _, err := b.generate(g)
		return r, err
	})
	if err == nil {
		printRow(work, r, compare(r))
	}
	return r, err
}

// peer has a Python script redo a generation. A peer that cannot run is noted, and has no Frames.
func (b *bench) peer(work, script string, g generation) (result, error) {
	_, dataset, err := b.generate(g)
	if err != nil {
		return result{}, err
	}
	r, err := b.best(func() (result, error) {
		out, err := os.MkdirTemp(b.dir, "peer")
		if err != nil {
			return result{}, err
		}
		text, whole, err := execute(nil, b.python, filepath.Join("bench", script), dataset, out)
		if err != nil {
			return result{}, err
		}
		r := result{peak: whole.peak}
		err = json.Unmarshal(text, &r)
		return r, err
	})
	if err != nil {
		printNote(work, "not run: "+err.Error())
		return result{}, nil
	}
	printRow(work, r, "peer")
	return r, nil
}

//go:build unix

package main

import (
	"fmt"
	"runtime"
)

func walks(runs int, flags string, env ...string) generation {
	return generation{kind: "trajectory", samples: runs, frames: 8, flags: flags, env: env}
}

const plainCPU = "--backend cpu --no-plot "

func uncompared(result) string { return "" }

// rows measures several generations against one yardstick.
func (b *bench) rows(compare func(result) string, works []string, generations ...generation) error {
	for i, g := range generations {
		if _, err := b.row(works[i], g, compare); err != nil {
			return err
		}
	}
	return nil
}

func (b *bench) trajectories() error {
	peer, err := b.peer("MuJoCo", "mujoco_peer.py", walks(b.count(6), plainCPU))
	if err != nil {
		return err
	}
	return b.rows(func(r result) string { return speedup(r, peer, "MuJoCo") },
		[]string{"CPU backend, `--no-plot`", "CPU backend, with the plot", "CPU backend, `--no-plot`, portable path", "OpenGL, `--no-plot`"},
		walks(b.count(100), plainCPU),
		walks(b.count(100), "--backend cpu"),
		walks(b.count(12), plainCPU, "SIGHTLINE_VECTOR=portable"),
		walks(b.glCount(20), "--backend gl --no-plot"))
}

func (b *bench) growth() error {
	runs := b.count(50)
	base, err := b.row("24 objects, all cores", walks(runs, plainCPU), uncompared)
	if err != nil {
		return err
	}
	err = b.rows(func(r result) string { return fmt.Sprintf("%.1fx the CPU a frame", r.cpuPerFrame()/base.cpuPerFrame()) },
		[]string{"10 times the objects", "10 times the runs", "4 times the pixels"},
		walks(runs, plainCPU+"--num-shapes 240 --times 29,29,29,29"),
		walks(10*runs, plainCPU),
		walks(runs, plainCPU+"--size 1920x1280"))
	if err != nil || runtime.NumCPU() < 2 {
		return err
	}
	one, err := b.row("One core", walks(2*runs, plainCPU+"--workers 1", "GOMAXPROCS=1"), uncompared)
	if err != nil {
		return err
	}
	_, err = b.row("Two cores", walks(2*runs, plainCPU+"--workers 2", "GOMAXPROCS=2"),
		func(r result) string { return fmt.Sprintf("%.2fx the rate of one", r.rate()/one.rate()) })
	return err
}

func (b *bench) tabletop() error {
	return b.rows(uncompared, []string{"CPU backend, retries included", "OpenGL, retries included"},
		generation{kind: "tabletop", samples: b.count(40), frames: 5, flags: "--backend cpu"},
		generation{kind: "tabletop", samples: b.glCount(3), frames: 5, flags: "--backend gl"})
}

func (b *bench) shapes() error {
	pairs := func(n int, backend string) generation {
		return generation{kind: "shapes", samples: n, frames: 2, flags: "--backend " + backend}
	}
	peer, err := b.peer("Pillow, drawing and saving only", "pillow_peer.py", pairs(b.count(3000), "cpu"))
	if err != nil {
		return err
	}
	return b.rows(func(r result) string { return speedup(r, peer, "Pillow") },
		[]string{"CPU backend, twins and questions included", "OpenGL, twins and questions included"},
		pairs(b.count(3000), "cpu"), pairs(b.count(500), "gl"))
}

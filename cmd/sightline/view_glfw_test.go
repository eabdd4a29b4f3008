//go:build integration && glfw && cgo && linux

package main

import (
	"bufio"
	"bytes"
	"context"
	"encoding/binary"
	"fmt"
	"image"
	"image/color"
	"image/png"
	"os"
	"os/exec"
	"path/filepath"
	"strings"
	"syscall"
	"testing"
	"time"
)

// desktop is an X server of the test's own, and a folder to work in.
type desktop struct {
	*testing.T
	dir string
	env []string
}

func newDesktop(t *testing.T) *desktop {
	d := &desktop{T: t, dir: t.TempDir()}
	xvfb := d.command("Xvfb", "-displayfd", "1", "-screen", "0", "1400x800x24", "-nolisten", "tcp", "-noreset", "-fbdir", ".")
	stdout, err := xvfb.StdoutPipe()
	d.check(err)
	d.check(xvfb.Start())
	t.Cleanup(func() { _ = xvfb.Wait() }) // the test's context has stopped it
	number, err := bufio.NewReader(stdout).ReadString('\n')
	d.check(err)
	d.env = []string{"DISPLAY=:" + strings.TrimSpace(number), "SIGHTLINE_GL_DEBUG=1"}
	return d
}

func (d *desktop) check(err error) {
	d.Helper()
	if err != nil {
		d.Fatal(err)
	}
}

func (d *desktop) command(name string, args ...string) *exec.Cmd {
	ctx, cancel := context.WithTimeout(d.Context(), 10*time.Minute)
	d.Cleanup(cancel)
	cmd := exec.CommandContext(ctx, name, args...)
	cmd.Dir, cmd.Env = d.dir, append(os.Environ(), d.env...)
	cmd.Cancel = func() error { return cmd.Process.Signal(syscall.SIGTERM) }
	return cmd
}

// run runs a command line without quotes, and returns its output.
func (d *desktop) run(line string) string {
	d.Helper()
	words := strings.Fields(line)
	output, err := d.command(words[0], words[1:]...).CombinedOutput()
	if err != nil {
		d.Fatalf("%s: %v\n%s", line, err, output)
	}
	return strings.TrimSpace(string(output))
}

// view starts the viewer on ds/0001-run, at the screen's top left. The result waits for it to end.
func (d *desktop) view() (wait func() (stdout string)) {
	cmd := d.command("sightline", "view", "ds/0001-run", "--backend", "gl")
	var stdout strings.Builder
	cmd.Stdout, cmd.Stderr = &stdout, d.Output()
	d.check(cmd.Start())
	window := d.await("frame 0/2")
	d.run(fmt.Sprintf("xdotool windowmove --sync %s 0 0 windowfocus --sync %[1]s mousemove 1399 799", window))
	return func() string {
		d.check(cmd.Wait())
		return stdout.String()
	}
}

// await returns the viewer's window once its title ends in state.
func (d *desktop) await(state string) (window string) {
	d.Helper()
	d.eventually(func() error {
		output, err := d.command("xdotool", "search", "--name", "^Sightline: 0001-run, "+state+"$").Output()
		if window = strings.TrimSpace(string(output)); err != nil {
			return fmt.Errorf("no window's title ends in %q: %w", state, err)
		}
		return nil
	})
	return window
}

func (d *desktop) eventually(try func() error) {
	d.Helper()
	for start := time.Now(); ; time.Sleep(100 * time.Millisecond) {
		if err := try(); err == nil || time.Since(start) > time.Minute {
			d.check(err)
			return
		}
	}
}

// screen reads the file in which Xvfb keeps its pixels, in the format of xwd.
func (d *desktop) screen() func(x, y int) color.RGBA {
	data, err := os.ReadFile(filepath.Join(d.dir, "Xvfb_screen0"))
	d.check(err)
	field := func(i int) int { return int(binary.BigEndian.Uint32(data[4*i:])) }
	headerSize, stride, colors := field(0), field(12), field(19)
	return func(x, y int) color.RGBA {
		p := data[headerSize+12*colors+y*stride+4*x:]
		return color.RGBA{p[2], p[1], p[0], 255}
	}
}

func (d *desktop) picture(pattern string) image.Image {
	d.Helper()
	paths, _ := filepath.Glob(filepath.Join(d.dir, pattern))
	if len(paths) != 1 {
		d.Fatalf("%s matches %v", pattern, paths)
	}
	data, err := os.ReadFile(paths[0])
	d.check(err)
	picture, err := png.Decode(bytes.NewReader(data))
	d.check(err)
	return picture
}

// shows waits until the window has a picture, pixel for pixel.
func (d *desktop) shows(pattern string) {
	d.Helper()
	want := d.picture(pattern)
	d.eventually(func() error {
		screen, size := d.screen(), want.Bounds().Size()
		for i := range size.X * size.Y {
			if x, y := i%size.X, i/size.X; screen(x, y) != want.At(x, y) {
				return fmt.Errorf("at %d, %d the window has %v, but %s has %v", x, y, screen(x, y), pattern, want.At(x, y))
			}
		}
		return nil
	})
}

// showsIDs waits until the window has one colour for each ID of a pass.
func (d *desktop) showsIDs(pattern string) {
	d.Helper()
	ids := d.picture(pattern)
	d.eventually(func() error {
		screen, size := d.screen(), ids.Bounds().Size()
		numbers, colors, pairs := map[color.Color]bool{}, map[color.Color]bool{}, map[[2]color.Color]bool{}
		for i := range size.X * size.Y {
			id, c := ids.At(i%size.X, i/size.X), screen(i%size.X, i/size.X)
			numbers[id], colors[c], pairs[[2]color.Color{id, c}] = true, true, true
		}
		if len(numbers) < 2 || len(colors) != len(numbers) || len(pairs) != len(numbers) {
			return fmt.Errorf("%d IDs and %d colours make %d pairs", len(numbers), len(colors), len(pairs))
		}
		return nil
	})
}

const generateRun = "sightline generate trajectory -n 1 --trajectory-size 3 --passes ids --backend gl -o "

func TestViewUnderXvfb(t *testing.T) {
	d := newDesktop(t)
	d.run(generateRun + "ds")
	before := hashTree(filepath.Join(d.dir, "ds/0001-run"))
	wait := d.view()

	d.run("xdotool key l")
	d.shows("ds/0001-run/images/image_0000_*")
	d.run("xdotool key space space b")
	d.await("frame 1/2")
	d.shows("ds/0001-run/images/image_0001_*")
	d.run("xdotool key i")
	d.showsIDs("ds/0001-run/passes/image_0001_*")

	d.run("xdotool key i Home Left w Right d Down Up Escape")
	d.await("frame 4/4, walk not saved")
	d.run("xdotool key Return")
	d.await("frame 4/4, walk saved")
	const saved = "ds/saved-walks/0001-run"
	d.shows(saved + "/images/image_0004_move_forward_1m.png")
	d.run("xdotool key Escape")
	if stdout := wait(); !strings.Contains(stdout, saved) {
		t.Errorf("it printed %q", stdout)
	}

	const moves = "turn left 15 degrees\nstraight\nturn right 15 degrees\nstraight"
	if got := d.run("cat " + saved + "/trajectory_moves.txt"); got != moves {
		t.Errorf("the saved moves are:\n%s", got)
	}
	if after := hashTree(filepath.Join(d.dir, "ds/0001-run")); fmt.Sprint(after) != fmt.Sprint(before) {
		t.Error("the run has changed")
	}

	// Making the saved run again from its scene changes nothing.
	d.run("cp -r ds/saved-walks copy")
	d.run("sightline render copy --overwrite --backend gl")
	d.run("sightline questions copy")
	if diff := diffTrees(filepath.Join(d.dir, "ds/saved-walks"), filepath.Join(d.dir, "copy")); diff != "" {
		t.Error(diff)
	}
	for _, command := range []string{"index --verify", "audit", "eval --model baseline:random", "score", "report"} {
		d.run("sightline " + command + " ds/saved-walks")
	}
}

func TestViewWithoutEGL(t *testing.T) {
	d := newDesktop(t)
	d.run(generateRun + "egl")
	d.env = append(d.env, "__EGL_VENDOR_LIBRARY_FILENAMES=none.json")
	d.run(generateRun + "ds")
	if diff := diffTrees(filepath.Join(d.dir, "egl/0001-run"), filepath.Join(d.dir, "ds/0001-run")); diff != "" {
		t.Errorf("a hidden window's context and EGL's differ: %s", diff)
	}
	wait := d.view()
	d.run("xdotool key l End")
	d.shows("ds/0001-run/images/image_0002_*")
	d.run("xdotool key q")
	wait()

	// With no display either, the context above must have been the window's.
	d.env = append(d.env, "DISPLAY=")
	for line, want := range map[string]string{"view ds": "ssh -X", "view ds --backend gl": "no EGL driver, and there is no display"} {
		cmd := d.command("sightline", strings.Fields(line)...)
		if output, _ := cmd.CombinedOutput(); cmd.ProcessState.ExitCode() != exitFailure || !strings.Contains(string(output), want) {
			t.Errorf("%s: exit code %d: %s", line, cmd.ProcessState.ExitCode(), output)
		}
	}
}

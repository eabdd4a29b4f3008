package gpu

import (
	"sync/atomic"
	"testing"

	"github.com/sightline/sightline/gpu/frame"
)

type countingDevice struct{ frames, closed atomic.Int32 }

func (d *countingDevice) Render(frame.Job, *frame.Frame) error { d.frames.Add(1); return nil }
func (d *countingDevice) Info() Info                           { return Info{Backend: GL, Device: "fake", InFlight: 4} }
func (d *countingDevice) Close() error                         { d.closed.Add(1); return nil }

func TestTeamUsesAndClosesEveryDevice(t *testing.T) {
	var a, b countingDevice
	team := newTeam([]Renderer{&a, &b})
	for range 16 {
		if err := team.Render(frame.Job{}, nil); err != nil {
			t.Fatal(err)
		}
	}
	if err := team.Close(); err != nil || a.frames.Load() != 8 || b.frames.Load() != 8 || a.closed.Load() != 1 || b.closed.Load() != 1 {
		t.Errorf("frames %d and %d, closed %d and %d, error %v", a.frames.Load(), b.frames.Load(), a.closed.Load(), b.closed.Load(), err)
	}
	if info := team.Info(); info.InFlight != 8 || info.Device != "fake + fake" {
		t.Errorf("got %+v", info)
	}
}

// Package progress shows how far a command has come: as a bar with rate and time left on a
// terminal, and as a plain line now and then in a log.
package progress

import (
	"fmt"
	"io"
	"os"
	"sync/atomic"
	"time"

	"github.com/schollz/progressbar/v3"
	"golang.org/x/term"
)

const (
	barInterval = 100 * time.Millisecond
	logInterval = 10 * time.Second
)

// Meter counts finished work. Counting is cheap and safe for concurrent use; a goroutine draws.
type Meter struct {
	done, skipped atomic.Int64
	stop, stopped chan struct{}
}

// Start shows progress on w, which may be nil, until Stop. The unit is a plural, such as "samples".
func Start(w io.Writer, total int, unit string) *Meter {
	m := &Meter{stop: make(chan struct{}), stopped: make(chan struct{})}
	go func() {
		defer close(m.stopped)
		if f, ok := w.(*os.File); ok && term.IsTerminal(int(f.Fd())) && total > 0 {
			m.drawBar(w, int64(total), unit)
		} else if w != nil {
			start := time.Now()
			m.every(logInterval, func() { fmt.Fprintln(w, m.line(int64(total), unit, time.Since(start))) })
		}
	}()
	return m
}

// Add counts work that was done.
func (m *Meter) Add(n int) { m.done.Add(int64(n)) }

// Skip counts work that was found done, which says nothing about the rate.
func (m *Meter) Skip(n int) { m.skipped.Add(int64(n)) }

// Stop clears the bar. Call it once.
func (m *Meter) Stop() {
	close(m.stop)
	<-m.stopped
}

func (m *Meter) drawBar(w io.Writer, total int64, unit string) {
	bar := progressbar.NewOptions64(total, progressbar.OptionSetWriter(w), progressbar.OptionShowCount(),
		progressbar.OptionShowIts(), progressbar.OptionSetItsString(unit), progressbar.OptionSetWidth(24))
	m.every(barInterval, func() { // a bar that cannot be drawn is no reason to stop working
		if left := total - m.skipped.Load(); left > 0 {
			bar.ChangeMax64(left)
			_ = bar.Set64(min(m.done.Load(), left))
		}
	})
	_ = bar.Clear()
}

func (m *Meter) line(total int64, unit string, elapsed time.Duration) string {
	done := m.done.Load()
	reached := done + m.skipped.Load()
	if total == 0 { // not known
		return fmt.Sprintf("%d %s", reached, unit)
	}
	line := fmt.Sprintf("%d of %d %s", reached, total, unit)
	if done == 0 {
		return line
	}
	rate := float64(done) / elapsed.Seconds()
	return fmt.Sprintf("%s, %.1f a second, %s left", line, rate, time.Duration(float64(total-reached)/rate)*time.Second)
}

func (m *Meter) every(interval time.Duration, show func()) {
	ticker := time.NewTicker(interval)
	defer ticker.Stop()
	for {
		select {
		case <-ticker.C:
			show()
		case <-m.stop:
			return
		}
	}
}

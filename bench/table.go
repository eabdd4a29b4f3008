//go:build unix

package main

import "fmt"

// result is what some work cost. Its fields are also the JSON that the peers print.
type result struct {
	Frames int
	// CPU and Wall are seconds.
	CPU, Wall float64
	// peak is the largest resident memory in bytes, or 0.
	peak int64
}

func (r result) cpuPerFrame() float64 { return r.CPU / float64(r.Frames) }
func (r result) rate() float64        { return float64(r.Frames) / r.Wall }

// The table is Markdown that also reads well on a terminal.
const rowFormat = "| %-46s | %7s | %8s | %8s | %7s | %-34s |\n"

func printHeader() {
	fmt.Printf(rowFormat, "Work", "Frames", "CPU ms", "Frames/s", "Peak MB", "Comparison")
	fmt.Printf(rowFormat, "---", "---:", "---:", "---:", "---:", "---")
}

func printSection(name string) { printNote("**"+name+"**", "") }

func printNote(work, note string) { fmt.Printf(rowFormat, work, "", "", "", "", note) }

func printRow(work string, r result, comparison string) {
	peak := ""
	if r.peak > 0 {
		peak = fmt.Sprint(r.peak / 1e6)
	}
	fmt.Printf(rowFormat, work, fmt.Sprint(r.Frames), fmt.Sprintf("%.3f", 1000*r.cpuPerFrame()), fmt.Sprintf("%.1f", r.rate()), peak, comparison)
}

// speedup compares frames per CPU second with a peer's, if the peer ran.
func speedup(r, peer result, name string) string {
	if peer.Frames == 0 {
		return ""
	}
	return fmt.Sprintf("%.1fx %s", peer.cpuPerFrame()/r.cpuPerFrame(), name)
}

//go:build integration && linux

package main

import (
	"fmt"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"testing"
	"time"

	"github.com/sightline/sightline/gpu"
	"github.com/sightline/sightline/internal/testenv"
)

// TestSoak makes 100,000 small frames, and compares the second quarter of the run with the last.
func TestSoak(t *testing.T) {
	testenv.EachBackend(t, func(t *testing.T, renderer gpu.Renderer) {
		cmd := command([]string{"generate", "trajectory", "-n", "6250", "--trajectory-size", "16", "--size", "48x32", "--no-plot"},
			"-o", filepath.Join(t.TempDir(), "soak"), "--backend", string(renderer.Info().Backend))
		output := begin(t, cmd)
		readings := map[string][]int{}
		for ; procField(cmd, "status", "VmRSS") > 0; time.Sleep(50 * time.Millisecond) {
			handles, _ := os.ReadDir(fmt.Sprintf("/proc/%d/fd", cmd.Process.Pid))
			readings["file handles"] = append(readings["file handles"], len(handles))
			readings["threads"] = append(readings["threads"], procField(cmd, "status", "Threads"))
			readings["MiB"] = append(readings["MiB"], procField(cmd, "status", "VmRSS")>>10)
		}
		if err := cmd.Wait(); err != nil || !strings.Contains(output.String(), "100000 frames") {
			t.Fatalf("%v\n%s", err, output)
		}
		for unit, values := range readings {
			quarter := len(values) / 4
			early, late := median(values[quarter:2*quarter]), median(values[3*quarter:])
			t.Logf("%s: %d early, %d late, %d at most", unit, early, late, slices.Max(values))
			if late > early+early/10+4 {
				t.Errorf("%s grew from %d to %d", unit, early, late)
			}
		}
	})
}

func median(values []int) int { return slices.Sorted(slices.Values(values))[len(values)/2] }

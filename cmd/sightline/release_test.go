//go:build integration && linux && amd64 && cgo

package main

import (
	"os"
	"os/exec"
	"path/filepath"
	"strings"
	"testing"

	"github.com/sightline/sightline/gpu"
	"github.com/sightline/sightline/internal/testenv"
)

const modulePath = "github.com/sightline/sightline"

func runIn(t *testing.T, dir string, env []string, args ...string) string {
	t.Helper()
	cmd := exec.Command(args[0], args[1:]...)
	cmd.Dir, cmd.Env = dir, append(os.Environ(), env...)
	return succeed(t, cmd)
}

// doMainJob runs a binary far from the checkout, on both backends.
func doMainJob(t *testing.T, binary string) {
	testenv.EachBackend(t, func(t *testing.T, renderer gpu.Renderer) {
		dir := t.TempDir()
		runIn(t, dir, nil, binary, "generate", "trajectory", "-o", "walks", "-n", "2", "--size", "192x128", "--backend", string(renderer.Info().Backend))
		if output := runIn(t, dir, nil, binary, "audit", "walks"); !strings.Contains(output, "2 samples, 16 pictures") {
			t.Errorf("the audit says:\n%s", output)
		}
	})
}

func TestReleaseArchive(t *testing.T) {
	dir := t.TempDir()
	runIn(t, "../..", []string{"DIST=" + dir}, "make", "dist", "VERSION=v9.9.9", "TARGETS=linux-amd64")
	runIn(t, dir, nil, "sha256sum", "--check", "SHA256SUMS")
	runIn(t, dir, nil, "tar", "-xzf", "sightline-v9.9.9-linux-amd64.tar.gz", "--strip-components=1")
	binary := filepath.Join(dir, "sightline")
	if got := runIn(t, dir, nil, binary, "--version"); got != "sightline version v9.9.9\n" {
		t.Errorf("--version prints %q", got)
	}
	doMainJob(t, binary)
}

// TestGoInstallFromGit has git stand a local repository in for the module's address, and has Go
// take every other module from its cache.
func TestGoInstallFromGit(t *testing.T) {
	dir := t.TempDir()
	repository := filepath.Join(dir, "sightline.git")
	runIn(t, "../..", nil, "go", "mod", "download")
	runIn(t, "../..", nil, "git", "init", "--quiet", "--bare", repository)
	runIn(t, "../..", nil, "git", "-C", repository, "config", "receive.shallowUpdate", "true")
	runIn(t, "../..", nil, "git", "push", "--quiet", repository, "HEAD:refs/tags/v0.9.9")
	cache := strings.TrimSpace(runIn(t, dir, nil, "go", "env", "GOMODCACHE"))
	runIn(t, dir, []string{
		"GIT_CONFIG_COUNT=1", "GIT_CONFIG_KEY_0=url.file://" + repository + ".insteadOf", "GIT_CONFIG_VALUE_0=https://" + modulePath,
		"GIT_ALLOW_PROTOCOL=file", "GOPRIVATE=" + modulePath, "GONOPROXY=" + modulePath, "GOSUMDB=off", "GOPROXY=file://" + cache + "/cache/download",
		"GOMODCACHE=" + filepath.Join(dir, "modules"), "GOFLAGS=-modcacherw -trimpath", "GOBIN=" + dir,
	}, "go", "install", modulePath+"/cmd/sightline@v0.9.9")
	binary := filepath.Join(dir, "sightline")
	if got := runIn(t, dir, nil, binary, "--version"); got != "sightline version v0.9.9\n" {
		t.Errorf("--version prints %q", got)
	}
	doMainJob(t, binary)
}

//go:build integration

package gltf

import (
	"bytes"
	"path/filepath"
	"testing"

	"github.com/sightline/sightline/internal/testenv"
	"github.com/sightline/sightline/scene"
)

func TestKhronosValidatorAcceptsWhatWeWrite(t *testing.T) {
	paths := must(filepath.Glob("../../assets/*.glb"))
	for name, stage := range map[string]*scene.Stage{"everything.glb": everything(), "nothing.glb": {}} {
		var file bytes.Buffer
		must(0, Write(&file, stage))
		paths = append(paths, save(t, filepath.Join(t.TempDir(), name), file.Bytes()))
	}
	testenv.ValidateGLTF(t, paths...)
}

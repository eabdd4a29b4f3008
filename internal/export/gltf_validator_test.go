//go:build integration

package export

import (
	"testing"

	"github.com/sightline/sightline/internal/dataset"
	"github.com/sightline/sightline/internal/testenv"
)

func TestKhronosValidatorAcceptsExports(t *testing.T) {
	eachGLB(t, func(t *testing.T, path string, _ *dataset.Sample) { testenv.ValidateGLTF(t, path) })
}

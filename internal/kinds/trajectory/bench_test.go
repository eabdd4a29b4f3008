package trajectory

import (
	"testing"

	"github.com/sightline/sightline/gpu"
	"github.com/sightline/sightline/internal/pipeline"
	"github.com/sightline/sightline/internal/testenv"
)

// BenchmarkRun measures a run of 8 frames, to disk. At 16x16 it shows what a run costs besides its
// pictures.
func BenchmarkRun(b *testing.B) {
	for _, size := range []string{"16x16", "960x640"} {
		b.Run(size, func(b *testing.B) {
			g := pipeline.Generation{Kind: Kind{}, Recipe: pipeline.NewRecipe(Kind{}), Dir: b.TempDir(), Count: b.N}
			g.Runner = pipeline.Runner{Renderer: testenv.Renderer(b, gpu.CPU), Workers: 1}
			if err := g.Recipe.Flags.Parse([]string{"--no-plot", "--size", size}); err != nil {
				b.Fatal(err)
			}
			b.ReportAllocs()
			if _, err := g.Run(b.Context()); err != nil {
				b.Fatal(err)
			}
		})
	}
}

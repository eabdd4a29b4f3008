package tabletop

import (
	"math/rand/v2"

	"github.com/sightline/sightline/internal/rng"
	"github.com/sightline/sightline/scene"
)

// light hangs a lamp near the table, so that the table's shadow lies under it, and adds light from
// one side and from behind the cameras. That fill reaches under the table, and keeps colours there
// as nameable as in the open.
func (s *Scene) light(r *rand.Rand) {
	warmth := rng.Between(r, -0.03, 0.1)
	tint := func(level, warmth float64) scene.RGB {
		return roundVec(scene.RGB{1 + warmth, 1, 1 - 1.5*warmth}.Mul(level))
	}
	side := float64(r.IntN(2)*2 - 1)

	height := s.Room.Max[2] - 0.15
	lamp := scene.Vec3{side * rng.Between(r, 0, 0.8), rng.Between(r, -0.9, -0.2), height}
	s.Lights = []Light{
		{Position: roundVec(lamp), Color: tint(rng.Between(r, 0.36, 0.46)*height*height, warmth), Radius: round(rng.Between(r, 0.2, 0.4))},
		{
			Direction: roundVec(scene.Vec3{-side * rng.Between(r, 0.6, 1), rng.Between(r, -0.6, -0.2), rng.Between(r, 0.7, 1)}),
			Color:     tint(rng.Between(r, 0.28, 0.42), -0.03), Radius: round(rng.Between(r, 0.1, 0.2)),
		},
		{Direction: roundVec(scene.Vec3{side * rng.Between(r, 0.2, 0.5), -1, 0.25}), Color: tint(0.33, 0), Radius: 0.3, NoShadow: true},
	}
	s.Ambient = Ambient{Above: tint(0.42, 0), Below: tint(0.36, warmth/2)}
}

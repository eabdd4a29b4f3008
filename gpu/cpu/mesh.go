package cpu

import (
	"math"

	"github.com/sightline/sightline/gpu/internal/stage"
)

// Meshes are traced lane by lane: neighbouring rays part ways too soon in a BVH for vectors to help.

// meshRay is a ray in a mesh's frame.
type meshRay struct {
	origin, direction vec3
	// across and up are at right angles to the direction and to each other.
	across, up vec3
}

func newMeshRay(origin, direction vec3) meshRay {
	across := v3(0, direction.Z, -direction.Y)
	if abs(direction.X) > abs(direction.Y) {
		across = v3(-direction.Z, 0, direction.X)
	}
	return meshRay{origin, direction, across, direction.Cross(across)}
}

// weigh returns where the ray's line crosses a triangle, as barycentric weights that do not sum to 1.
// A corner projects to the same point for every triangle that shares it, and an edge's two sides
// get opposite weights exactly, so no ray slips between triangles.
func (r *meshRay) weigh(a, b, c vec3) vec3 {
	ax, ay, bx, by, cx, cy := a.Dot(r.across), a.Dot(r.up), b.Dot(r.across), b.Dot(r.up), c.Dot(r.across), c.Dot(r.up)
	// The conversions keep the compiler from fusing a product into the difference.
	return v3(float32(bx*cy)-float32(by*cx), float32(cx*ay)-float32(cy*ax), float32(ax*by)-float32(ay*bx))
}

// corners returns a triangle's corners, from the ray's origin.
func (r *meshRay) corners(m *stage.Mesh, triangle int32) (a, b, c vec3) {
	k := &m.Triangles[triangle].Corners
	return m.Vertices[k[0]].Position.Sub(r.origin), m.Vertices[k[1]].Position.Sub(r.origin), m.Vertices[k[2]].Position.Sub(r.origin)
}

// triangleHit finds the back of a one-sided triangle only for a shadow.
func (r *meshRay) triangleHit(m *stage.Mesh, triangle int32, shadow bool) float32 {
	a, b, c := r.corners(m, triangle)
	w := r.weigh(a, b, c)
	sum := w.X + w.Y + w.Z
	if sum == 0 || min(w.X, w.Y, w.Z) < 0 && max(w.X, w.Y, w.Z) > 0 {
		return miss
	}
	if sum > 0 && !shadow && m.Parts[m.Triangles[triangle].Part].OneSided != 0 {
		return miss
	}
	if t := w.Dot(v3(a.Dot(r.direction), b.Dot(r.direction), c.Dot(r.direction))) / (sum * r.direction.Dot(r.direction)); t > 0 {
		return t
	}
	return miss
}

// nodeHit returns where a ray enters a node, or miss.
func nodeHit(n *stage.Node, origin, pace vec3) float32 {
	a, b := n.Min.Sub(origin).Mul(pace), n.Max.Sub(origin).Mul(pace)
	// Floats that are not negative are in the order of their bits, and integers compare without branches.
	bits := func(v float32) int32 { return int32(math.Float32bits(v)) }
	ax, ay, az, bx, by, bz := bits(a.X), bits(a.Y), bits(a.Z), bits(b.X), bits(b.Y), bits(b.Z)
	enter, exit := max(min(ax, bx), min(ay, by), min(az, bz), 0), min(max(ax, bx), max(ay, by), max(az, bz))
	if enter > exit {
		return miss
	}
	return math.Float32frombits(uint32(enter))
}

// walk returns the nearest triangle before limit, or for a shadow the first found; -1 if there is none.
func (r *meshRay) walk(m *stage.Mesh, limit float32, shadow bool) (t float32, triangle int32) {
	var waiting [stage.MaxBVHDepth]int32
	var entries [stage.MaxBVHDepth]float32
	pace := inverse(r.direction)
	t, triangle = limit, -1
	for depth, next := 0, int32(0); ; {
		if n := &m.Nodes[next]; n.Count == 0 {
			near, far := n.First, n.First+1
			tNear, tFar := nodeHit(&m.Nodes[near], r.origin, pace), nodeHit(&m.Nodes[far], r.origin, pace)
			if tFar < tNear {
				near, far, tNear, tFar = far, near, tFar, tNear
			}
			if tFar < t {
				waiting[depth], entries[depth] = far, tFar
				depth++
			}
			if tNear < t {
				next = near
				continue
			}
		} else {
			for k := n.First; k < n.First+n.Count; k++ {
				if hit := r.triangleHit(m, k, shadow); hit < t {
					t, triangle = hit, k
				}
			}
		}
		for depth > 0 && entries[depth-1] >= t {
			depth--
		}
		if depth == 0 || shadow && triangle >= 0 {
			return t, triangle
		}
		depth--
		next = waiting[depth]
	}
}

// meshHit traces a ray of the world to a model. It returns miss and -1 if nothing is before limit.
func meshHit(o *stage.Object, m *stage.Mesh, origin, direction vec3, limit float32, shadow bool) (t float32, triangle int32) {
	origin, direction = toLocal(o, origin.Sub(o.Center)), toLocal(o, direction)
	enter, exit := slabs(origin, inverse(direction), o.Half)
	start := fmax(enter, nearest)
	if start > exit || start > limit {
		return miss, -1
	}
	ray := newMeshRay(origin.Add(direction.Scale(start)).Mul(o.MeshScale), direction.Mul(o.MeshScale))
	t, triangle = ray.walk(m, fmin(limit-start, miss), shadow)
	return pick(triangle < 0, miss, start+t), triangle
}

func (w *worker) intersectModel(o *stage.Object, s *samples, n int) {
	for i := range n {
		s.met[i] = 0
		t, triangle := meshHit(o, w.stage.Meshes[o.Mesh], s.from(i), s.direction.at(i), s.t[i]+s.slack, false)
		if t < s.t[i] {
			s.triangle[i] = triangle
		}
		record(o, s, i, t)
	}
}

func (w *worker) shadowModel(light *stage.Light, o *stage.Object, s *samples, n int) {
	lift := 0.01 * largest(o.Half)
	for i := range n {
		if s.lit[i] <= 0 {
			continue
		}
		origin := s.position.at(i).Add(s.normal.at(i).Scale(lift))
		toLight, _, distance := beam(light, s, i)
		if _, triangle := meshHit(o, w.stage.Meshes[o.Mesh], origin, toLight, distance, true); triangle >= 0 {
			s.lit[i] = 0
			s.face[i] ^= hardShadow
		}
	}
}

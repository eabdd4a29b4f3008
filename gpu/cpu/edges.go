package cpu

import "github.com/sightline/sightline/gpu/internal/stage"

// edgeContrast is the second difference of 8-bit values above which one face has an edge within it:
// a crease, a hard shadow, a reflection. Smooth shading has none, however steep.
const edgeContrast = 14

// edgeSamples are where an edge pixel is sampled, in pixels from its centre: Direct3D's standard
// pattern, in which no two share a row or a column.
var edgeSamples = [8][2]float32{
	{1. / 16, -3. / 16}, {-1. / 16, 3. / 16}, {5. / 16, 1. / 16}, {-3. / 16, -5. / 16},
	{-5. / 16, 5. / 16}, {-7. / 16, -1. / 16}, {3. / 16, 7. / 16}, {7. / 16, -7. / 16},
}

// cross is a stretch of a row of pixels, with each pixel's four neighbours.
type cross struct {
	here, left, right, up, down []uint32
	// column is each pixel's x, of which last is the frame's last.
	column, edge []int32
	last         int32
}

func channel(color, shift uint32) int32 { return int32(color >> shift & 0xff) }

func distance(a, b int32) int32 { return max(a-b, b-a) }

// bend returns the largest second difference of three colours' channels.
func bend(a, b, c uint32) int32 {
	return max(distance(channel(a, 0)+channel(c, 0), channel(b, 0)<<1),
		distance(channel(a, 8)+channel(c, 8), channel(b, 8)<<1),
		distance(channel(a, 16)+channel(c, 16), channel(b, 16)<<1))
}

//vectorize:kernel narrow
func isEdge(c *cross, i int) {
	here, left, right, up, down := c.here[i], c.left[i], c.right[i], c.up[i], c.down[i]
	if c.column[i] == 0 {
		left = here
	}
	if c.column[i] == c.last {
		right = here
	}
	faces := (here ^ left) | (here ^ right) | (here ^ up) | (here ^ down)
	c.edge[i] = 0
	if faces>>24 != 0 {
		c.edge[i] = 1
		return
	}
	if here>>24&patterned != 0 {
		return
	}
	if max(bend(left, here, right), bend(up, here, down)) > edgeContrast {
		c.edge[i] = 1
	}
}

// refinement is the colour that an edge pixel gets once all edges have been found.
type refinement struct {
	pixel *uint32
	color uint32
}

// refineEdges replaces each edge pixel with the mean of several samples.
func (w *worker) refineEdges() {
	w.refined = w.refined[:0]
	w.edges = stage.Resize(w.edges, w.across)
	for top := 0; top < w.stage.Height; top += stage.Tile {
		first := top / stage.Tile * w.across
		busy := w.stretches(func(x int) bool { return w.tiles[first+x].busy })
		for y := top; y < min(top+stage.Tile, w.stage.Height); y++ {
			for _, run := range busy {
				w.findEdges(run[0], run[1], y)
			}
		}
		for x, pixels := range w.edges {
			for from := 0; from < len(pixels); from += lanes / len(edgeSamples) {
				w.resample(&w.tiles[first+x], pixels[from:min(from+lanes/len(edgeSamples), len(pixels))])
			}
			w.edges[x] = pixels[:0]
		}
	}
	for _, r := range w.refined {
		*r.pixel = r.color
	}
}

// findEdges adds the edge pixels of part of a row to the lists of their tiles.
func (w *worker) findEdges(from, to, y int) {
	c, row := &w.cross, w.color.row(y)
	c.here, c.left, c.right = row[from:], w.color.leftOf(y)[from:], row[from+1:]
	c.up, c.down = w.color.row(max(y-1, 0))[from:], w.color.row(min(y+1, w.stage.Height-1))[from:]
	c.column, c.edge, c.last = columns[from:], stage.Resize(c.edge, to-from), int32(w.stage.Width-1)
	w.isEdge(c, to-from)
	for i := 0; i < to-from; i += 8 {
		e := c.edge[i : i+8 : i+8]
		if e[0]|e[1]|e[2]|e[3]|e[4]|e[5]|e[6]|e[7] == 0 {
			continue
		}
		list := &w.edges[(from+i)/stage.Tile]
		for k, edge := range e {
			if x := from + i + k; edge != 0 && x < w.stage.Width {
				*list = append(*list, [2]uint16{uint16(x), uint16(y)})
			}
		}
	}
}

func (w *worker) resample(t *patch, pixels [][2]uint16) {
	const count = len(edgeSamples)
	s, n := &w.samples, (len(pixels)*count+63)/64*64
	for p := range n / count {
		pixel := pixels[min(p, len(pixels)-1)]
		xs, ys := (*[count]float32)(s.x[p*count:]), (*[count]float32)(s.y[p*count:])
		for k := range edgeSamples {
			xs[k], ys[k] = float32(pixel[0])+edgeSamples[k][0], float32(pixel[1])+edgeSamples[k][1]
		}
	}
	w.aim(&w.stage.View, s, n)
	for _, o := range t.candidates {
		w.trace(o, s, n)
	}
	w.shade(n, t.candidates, t.nearby)
	for p, pixel := range pixels {
		redBlue, green := uint32(0x040004), uint32(0x0400)
		for _, color := range s.packed[p*count:][:count] {
			redBlue, green = redBlue+color&0xff00ff, green+color&0xff00
		}
		w.refined = append(w.refined, refinement{&w.color.row(int(pixel[1]))[pixel[0]], redBlue>>3&0xff00ff | green>>3&0xff00})
	}
}

package cpu

import "slices"

// edgeSamples are the two rounds of samples of an edge pixel, in ninths of a pixel from its centre.
// With the centre, no two share a row or a column.
var edgeSamples = [2][roundSamples][2]float32{{{4, 2}, {-2, 4}, {-4, -2}, {2, -4}}, {{1, 3}, {-3, 1}, {-1, -3}, {3, -1}}}

const roundSamples = 4

// edgePixel is a pixel that is being sampled.
type edgePixel struct {
	x, y   uint16
	center uint32
	sum    uint64 // of widened colours
	// strong says that a sample differs much from the centre.
	strong bool
}

// widen gives each channel of a colour 16 bits.
func widen(color uint32) uint64 {
	return uint64(color&0xff) | uint64(color&0xff00)<<8 | uint64(color&0xff0000)<<16
}

func (p *edgePixel) add(colors *[roundSamples]uint32) {
	// With this added, a difference of more than strongContrast carries into its channel's top bit.
	const channels = 1 | 1<<16 | 1<<32
	const bias, carries = (0x7fff - strongContrast) * channels, 0x8000 * channels
	center, sum, excess := widen(p.center), p.sum, uint64(0)
	for _, color := range colors {
		wide := widen(color)
		sum, excess = sum+wide, excess|(bias+wide-center)|(bias+center-wide)
	}
	p.sum, p.strong = sum, excess&carries != 0
}

func (p *edgePixel) mean(samples uint32) uint32 {
	r, g, b := uint32(uint16(p.sum))+samples/2, uint32(uint16(p.sum>>16))+samples/2, uint32(p.sum>>32)+samples/2
	return r/samples | g/samples<<8 | b/samples<<16
}

// refineTile samples a tile's edge pixels, and notes their colours.
func (w *worker) refineTile(t *patch, pixels []edgePixel) {
	w.resample(t, pixels, &edgeSamples[0])
	strong := pixels[:0]
	for _, p := range pixels {
		if p.strong {
			strong = append(strong, p)
		} else {
			w.refined = append(w.refined, refinement{&w.color.row(int(p.y))[p.x], p.mean(1 + roundSamples)})
		}
	}
	w.resample(t, strong, &edgeSamples[1])
	for _, p := range strong {
		w.refined = append(w.refined, refinement{&w.color.row(int(p.y))[p.x], p.mean(1 + 2*roundSamples)})
	}
}

// resample adds a round of samples to each of the pixels.
func (w *worker) resample(t *patch, all []edgePixel, offsets *[roundSamples][2]float32) {
	s := &w.samples
	for pixels := range slices.Chunk(all, lanes/roundSamples) {
		n := roundUp(len(pixels)*roundSamples, wideLanes)
		for k := range n / roundSamples {
			p := &pixels[min(k, len(pixels)-1)]
			xs, ys := (*[roundSamples]float32)(s.x[k*roundSamples:]), (*[roundSamples]float32)(s.y[k*roundSamples:])
			for i := range offsets {
				xs[i], ys[i] = float32(p.x)+offsets[i][0]*(1./9), float32(p.y)+offsets[i][1]*(1./9)
			}
		}
		w.aim(&w.stage.View, s, n)
		for _, o := range t.candidates {
			w.trace(o, s, n)
		}
		w.shown = w.shown[:0]
		for _, o := range t.candidates {
			if slices.Contains(s.id[:n], o.ID) {
				w.shown = append(w.shown, o)
			}
		}
		w.shade(n, w.shown, t.nearby)
		for k := range pixels {
			pixels[k].add((*[roundSamples]uint32)(s.packed[k*roundSamples:]))
		}
	}
}

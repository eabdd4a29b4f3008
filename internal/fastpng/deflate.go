package fastpng

import (
	"encoding/binary"
	"slices"
)

// The deflate format is RFC 1951, and its zlib wrapper RFC 1950.
const (
	endOfBlock   = 256
	symbols      = 286
	maxRunPixels = 86 // deflate's longest match is 258 bytes
	adlerModulus = 65521
)

// A token is a literal pixel, a run that repeats the pixel before it, or the start of a row.
const (
	tokenRun = 1 << 24 // plus the number of pixels
	tokenRow = 2 << 24
)

// runCodes has, for each number of pixels, the length symbol and extra bits of that many bytes.
var runCodes = func() (codes [maxRunPixels + 1]struct{ symbol, extra, extraBits uint16 }) {
	for pixels := 1; pixels < maxRunPixels; pixels++ {
		c, rest := &codes[pixels], uint16(3*pixels-3)
		for rest>>c.extraBits >= 8 {
			c.extraBits++
		}
		c.symbol, c.extra = 257+4*c.extraBits+rest>>c.extraBits, rest&(1<<c.extraBits-1)
	}
	codes[maxRunPixels].symbol = 285
	return codes
}()

// deflater holds the memory that compressing one picture needs.
type deflater struct {
	tokens []uint32
	// counts has a histogram for each channel, so that equal channels do not wait on one counter.
	counts [3][256]uint32
	runs   [maxRunPixels + 1]uint32
}

// appendZlib appends the rows of a picture as a zlib stream of one block.
func (d *deflater) appendZlib(dst []byte, pixels []uint32, width int) []byte {
	d.tokens, d.counts, d.runs = d.tokens[:0], [3][256]uint32{}, [maxRunPixels + 1]uint32{}
	a, b := uint64(1), uint64(0)
	for row := range slices.Chunk(pixels, width) {
		sum, weighted := d.tokenize(row)
		// Adler-32's second sum weighs each byte by its distance from the end.
		length := uint64(1 + 3*width)
		b = (b + length*(a+filterPaeth) + weighted) % adlerModulus
		a = (a + filterPaeth + sum) % adlerModulus
	}

	var counts [symbols]uint32
	for v := range 256 {
		counts[v] = d.counts[0][v] + d.counts[1][v] + d.counts[2][v]
	}
	counts[filterPaeth] += uint32(len(pixels) / width)
	counts[endOfBlock] = 1
	for n := 1; n <= maxRunPixels; n++ {
		counts[runCodes[n].symbol] += d.runs[n]
	}
	var codes [symbols]code
	fitCodes(codes[:], counts[:], 15)

	const headerRoom, maxTokenBytes = 512, 6
	w := bitWriter{at: len(dst), out: slices.Grow(dst, headerRoom+maxTokenBytes*len(d.tokens))}
	w.out = w.out[:cap(w.out)]
	w.write(code{0x0178, 16}) // zlib: deflate, 32 KiB window
	writeBlockHeader(&w, codes[:])
	d.writeTokens(&w, &codes)
	w.write(codes[endOfBlock])
	return binary.BigEndian.AppendUint32(w.bytes(), uint32(b<<16|a))
}

// tokenize adds a row's tokens and counts them. It returns the sum of the row's bytes, and their
// sum with the last byte weighing 1, the one before it 2, and so on.
func (d *deflater) tokenize(row []uint32) (sum, weighted uint64) {
	at := len(d.tokens)
	tokens := slices.Grow(d.tokens, len(row)+1)[:at+len(row)+1]
	tokens[at] = tokenRow
	at++
	for x := 0; x < len(row); {
		p := row[x]
		tokens[at] = p
		at++
		r, g, b := uint8(p), uint8(p>>8), uint8(p>>16)
		d.counts[0][r]++
		d.counts[1][g]++
		d.counts[2][b]++
		bytes, skew, left := uint64(r)+uint64(g)+uint64(b), uint64(g)+2*uint64(b), uint64(len(row)-x)
		// A match costs about as much as two of the cheapest pixels, so shorter runs stay literal.
		if x+4 > len(row) || (row[x+1]^p)|(row[x+2]^p)|(row[x+3]^p) != 0 {
			sum += bytes
			weighted += 3*left*bytes - skew
			x++
			continue
		}
		n := 4 + countEqual(row[x+4:], p)
		x += n
		sum += uint64(n) * bytes
		weighted += uint64(n) * (3*bytes*(2*left+1-uint64(n)) - 2*skew) / 2
		for n--; n > 0; n -= maxRunPixels {
			piece := min(n, maxRunPixels)
			tokens[at] = tokenRun | uint32(piece)
			at++
			d.runs[piece]++
		}
	}
	d.tokens = tokens[:at]
	return sum, weighted
}

// countEqual returns how many pixels at the start of row equal p.
func countEqual(row []uint32, p uint32) int {
	n := 0
	for ; n+8 <= len(row); n += 8 {
		r := row[n : n+8 : n+8]
		if (r[0]^p)|(r[1]^p)|(r[2]^p)|(r[3]^p)|(r[4]^p)|(r[5]^p)|(r[6]^p)|(r[7]^p) != 0 {
			break
		}
	}
	for n < len(row) && row[n] == p {
		n++
	}
	return n
}

func (d *deflater) writeTokens(writer *bitWriter, codes *[symbols]code) {
	var runs [maxRunPixels + 1]code
	for n, run := range runCodes {
		runs[n] = codes[run.symbol].then(code{uint64(run.extra), uint(run.extraBits)}).then(onePixelBack)
	}
	w := *writer
	for _, t := range d.tokens {
		switch {
		case t < tokenRun:
			w.write(codes[uint8(t)].then(codes[uint8(t>>8)]).then(codes[uint8(t>>16)]))
		case t < tokenRow:
			w.write(runs[t-tokenRun])
		default:
			w.write(codes[filterPaeth])
		}
	}
	*writer = w
}

package fastpng

// FilterInPlace applies the Paeth filter to a picture with a pixel in each word, red in the low
// byte, so that Append can take it. It is quick where the picture is flat.
func FilterInPlace(pixels []uint32, width int) {
	for y := len(pixels)/width - 1; y >= 0; y-- {
		row := pixels[y*width:][:width]
		var above []uint32
		if y > 0 {
			above = pixels[(y-1)*width:][:width]
		} else {
			above = make([]uint32, width)
		}
		var left, corner uint32
		for x, pixel := range row {
			up := above[x]
			if (pixel == up && left == corner) || (pixel == left && up == corner) {
				row[x] = 0
			} else {
				row[x] = residual(pixel, left, up, corner)
			}
			left, corner = pixel, up
		}
	}
}

func residual(pixel, left, up, corner uint32) (r uint32) {
	for shift := 0; shift < 24; shift += 8 {
		r |= uint32(uint8(pixel>>shift)-paeth(uint8(left>>shift), uint8(up>>shift), uint8(corner>>shift))) << shift
	}
	return r
}

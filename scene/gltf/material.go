package gltf

import (
	"bytes"
	"cmp"
	"errors"
	"fmt"
	"image"
	"image/draw"
	"image/jpeg"
	"image/png"
	"io"
	"math"
	"slices"

	"golang.org/x/image/webp"

	"github.com/sightline/sightline/scene"
)

// plain is for primitives without a material. glTF's own default, a rough white metal, shows
// little of a shape.
var plain = scene.Material{Color: scene.RGB{0.45, 0.45, 0.45}, Roughness: 0.7}

// format is a kind of picture file.
type format struct {
	magic  string
	config func(io.Reader) (image.Config, error)
	decode func(io.Reader) (image.Image, error)
	// density is more pixels than a byte of such a file can hold.
	density int64
}

var formats = []format{
	{"\x89PNG", png.DecodeConfig, png.Decode, 8 * 1032},
	{"\xff\xd8", jpeg.DecodeConfig, jpeg.Decode, 1024},
	{"RIFF", webp.DecodeConfig, webp.Decode, 1 << 16},
}

// finish is the mean of a metallic-roughness texture.
type finish struct{ metallic, roughness float64 }

// dress gives a part its material and texture, and returns how the texture is mapped.
func (r *reader) dress(part *scene.Part, index *int) (*textureUse, error) {
	if index == nil {
		part.Material = plain
		return nil, nil
	}
	m, err := lookUp(r.Materials, "materials", *index)
	if err != nil {
		return nil, err
	}
	mean := finish{1, 1}
	if use := m.PBR.FinishTexture; use != nil {
		if mean, err = r.finish(use.Index); err != nil {
			return nil, at("materials", *index, err)
		}
	}
	part.OneSided = !m.DoubleSided
	base := orElse(m.PBR.BaseColor, [4]float64{1, 1, 1, 1})
	part.Material = scene.Material{
		Color:     scene.RGB{unit(base[0]), unit(base[1]), unit(base[2])},
		Metallic:  unit(orElse(m.PBR.Metallic, 1)) * mean.metallic,
		Roughness: unit(orElse(m.PBR.Roughness, 1)) * mean.roughness,
	}
	if m.EmissiveTexture == nil {
		part.Material.Glow = unit(slices.Max(m.Emissive[:])) / max(slices.Max(part.Material.Color[:]), 1e-3)
	}
	use := m.PBR.BaseColorTexture
	if use != nil {
		part.Texture, err = r.texture(use.Index)
	}
	return use, at("materials", *index, err)
}

// finish averages a texture that has roughness in green and metallic in blue.
func (r *reader) finish(index int) (finish, error) {
	t, err := r.texture(index)
	if err != nil || t == nil {
		return finish{1, 1}, err
	}
	mean, ok := r.finishes[t.Image]
	if !ok {
		var green, blue uint64
		for texel := range slices.Chunk(t.Image.Pix, 4) {
			green, blue = green+uint64(texel[1]), blue+uint64(texel[2])
		}
		full := float64(len(t.Image.Pix)/4) * math.MaxUint8
		mean = finish{metallic: float64(blue) / full, roughness: float64(green) / full}
		r.finishes[t.Image] = mean
	}
	return mean, nil
}

// texture returns nil for a texture without a picture.
func (r *reader) texture(index int) (*scene.Texture, error) {
	if t, ok := r.textures[index]; ok {
		return t, nil
	}
	t, err := lookUp(r.Textures, "textures", index)
	if err != nil {
		return nil, err
	}
	source := cmp.Or(t.Source, t.Extensions.WebP.Source)
	if source == nil {
		return nil, nil
	}
	result := &scene.Texture{}
	if t.Sampler != nil {
		s, err := lookUp(r.Samplers, "samplers", *t.Sampler)
		if err != nil {
			return nil, at("textures", index, err)
		}
		result.WrapU = scene.Wrap(max(slices.Index(wrapModes, s.WrapS), 0))
		result.WrapV = scene.Wrap(max(slices.Index(wrapModes, s.WrapT), 0))
	}
	if result.Image, err = r.image(*source); err != nil {
		return nil, at("textures", index, err)
	}
	r.textures[index] = result
	return result, nil
}

func (r *reader) image(index int) (*image.NRGBA, error) {
	if decoded, ok := r.images[index]; ok {
		return decoded, nil
	}
	p, err := lookUp(r.Images, "images", index)
	if err != nil {
		return nil, err
	}
	var data []byte
	if p.BufferView != nil {
		data, _, err = r.bufferView(*p.BufferView)
	} else if p.URI != "" {
		data, err = r.resolve(p.URI)
	}
	if err == nil {
		r.images[index], err = r.decodeImage(data)
	}
	return r.images[index], at("images", index, err)
}

func (r *reader) decodeImage(data []byte) (*image.NRGBA, error) {
	which := slices.IndexFunc(formats, func(f format) bool { return bytes.HasPrefix(data, []byte(f.magic)) })
	if which < 0 {
		return nil, errors.New("it is not a PNG, JPEG or WebP picture")
	}
	size, err := formats[which].config(bytes.NewReader(data))
	texels := int64(size.Width) * int64(size.Height)
	r.texels += texels
	switch {
	case err != nil:
		return nil, fmt.Errorf("the picture is damaged: %w", err)
	case texels == 0 || max(size.Width, size.Height) > scene.MaxSide:
		return nil, fmt.Errorf("the picture is %dx%d, but each side must be from 1 to %d pixels", size.Width, size.Height, scene.MaxSide)
	case texels > formats[which].density*int64(len(data)):
		return nil, fmt.Errorf("the picture is cut off: %d bytes cannot hold %dx%d pixels", len(data), size.Width, size.Height)
	case r.texels > maxTexels:
		return nil, fmt.Errorf("the textures have more than %d million pixels in all; scale them down", maxTexels/1_000_000)
	}
	decoded, err := formats[which].decode(bytes.NewReader(data))
	if err != nil {
		return nil, fmt.Errorf("the picture is damaged: %w", err)
	}
	return toNRGBA(decoded), nil
}

func toNRGBA(decoded image.Image) *image.NRGBA {
	if same, ok := decoded.(*image.NRGBA); ok {
		return same
	}
	// Drawing is fast only into RGBA, whose bytes are NRGBA's where a picture is opaque.
	converted := image.NewNRGBA(decoded.Bounds())
	var target draw.Image = converted
	if o, ok := decoded.(interface{ Opaque() bool }); ok && o.Opaque() {
		target = (*image.RGBA)(converted)
	}
	draw.Draw(target, converted.Rect, decoded, converted.Rect.Min, draw.Src)
	return converted
}

// attribute names the coordinates that the texture goes by.
func (u *textureUse) attribute() string {
	return fmt.Sprint("TEXCOORD_", orElse(orElse(u.Extensions.Transform, uvTransform{}).TexCoord, u.TexCoord))
}

// mapUVs applies KHR_texture_transform: scale, then rotation, then offset.
func (u *textureUse) mapUVs(coordinates [][3]float32) [][2]float32 {
	t := orElse(u.Extensions.Transform, uvTransform{})
	scale := orElse(t.Scale, [2]float64{1, 1})
	sin, cos := math.Sincos(t.Rotation)
	uvs := make([][2]float32, len(coordinates))
	for i, c := range coordinates {
		x, y := float64(c[0])*scale[0], float64(c[1])*scale[1]
		x, y = cos*x+sin*y+t.Offset[0], cos*y-sin*x+t.Offset[1]
		if math.Abs(x)+math.Abs(y) < 1e6 { // exporters leave NaN on vertices that were never mapped
			uvs[i] = [2]float32{float32(x), float32(y)}
		}
	}
	return uvs
}

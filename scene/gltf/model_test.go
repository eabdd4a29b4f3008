package gltf

import (
	"bytes"
	"encoding/base64"
	"encoding/binary"
	"encoding/json"
	"errors"
	"image"
	"image/png"
	"os"
	"path/filepath"
	"testing"

	"github.com/sightline/sightline/scene"
)

// model builds glTF files by hand, sharing nothing with Write.
type model map[string]any

// square is the unit square, anticlockwise from +z.
var square = []float32{0, 0, 0, 1, 0, 0, 1, 1, 0, 0, 1, 0}

// triangle returns a model of one unindexed triangle: the first three corners of square.
func triangle() model {
	m := model{"asset": model{"version": "2.0"}, "scenes": []any{model{"nodes": []int{0}}}}
	m.add("nodes", model{"mesh": 0})
	m.add("meshes", model{"primitives": []any{model{"attributes": model{"POSITION": m.accessor("VEC3", typeFloat32, 3, square)}}}})
	return m
}

func (m model) add(list string, item any) int {
	items, _ := m[list].([]any)
	m[list] = append(items, item)
	return len(items)
}

func (m model) get(list string, index int) model { return m[list].([]any)[index].(model) }

func (m model) primitive() model { return m.get("meshes", 0).get("primitives", 0) }

func (m model) attributes() model { return m.primitive()["attributes"].(model) }

// view adds the values as an embedded buffer of their own, and returns a view of it.
func (m model) view(values ...any) int {
	data := raw(values...)
	buffer := m.add("buffers", model{"byteLength": len(data), "uri": embed(data)})
	return m.add("bufferViews", model{"buffer": buffer, "byteLength": len(data)})
}

func (m model) accessor(kind string, componentType, count int, values ...any) int {
	return m.add("accessors", model{"type": kind, "componentType": componentType, "count": count, "bufferView": m.view(values...)})
}

// paint gives the triangle a base-colour texture, and returns the material's use of it.
func (m model) paint(uri string) model {
	use := model{"index": m.add("textures", model{"source": m.add("images", model{"uri": uri})})}
	m.primitive()["material"] = m.add("materials", model{"pbrMetallicRoughness": model{"baseColorTexture": use}})
	m.attributes()["TEXCOORD_0"] = m.accessor("VEC2", typeFloat32, 3, []float32{0, 0, 1, 0, 1, 1})
	return use
}

func (m model) json() []byte { return must(json.Marshal(m)) }

// mesh reads the model back from a folder that also has the files.
func (m model) mesh(t *testing.T, files map[string][]byte) *scene.Mesh {
	t.Helper()
	dir := t.TempDir()
	for name, data := range files {
		save(t, filepath.Join(dir, name), data)
	}
	got, err := ReadMesh(save(t, filepath.Join(dir, "model.gltf"), m.json()))
	if err != nil {
		t.Fatal(err)
	}
	return got
}

func save(t *testing.T, path string, data []byte) string {
	t.Helper()
	if err := errors.Join(os.MkdirAll(filepath.Dir(path), 0o777), os.WriteFile(path, data, 0o666)); err != nil {
		t.Fatal(err)
	}
	return path
}

func raw(values ...any) (data []byte) {
	for _, v := range values {
		data = must(binary.Append(data, binary.LittleEndian, v))
	}
	return data
}

func embed(data []byte) string {
	return "data:application/octet-stream;base64," + base64.StdEncoding.EncodeToString(data)
}

// pngOf returns a picture of one row, from its red, green, blue and alpha bytes.
func pngOf(pixels ...uint8) []byte {
	var file bytes.Buffer
	must(0, png.Encode(&file, &image.NRGBA{Pix: pixels, Stride: len(pixels), Rect: image.Rect(0, 0, len(pixels)/4, 1)}))
	return file.Bytes()
}

func must[T any](value T, err error) T {
	if err != nil {
		panic(err)
	}
	return value
}

// corners returns the positions of all triangles, in order.
func corners(m *scene.Mesh) (all [][3]float32) {
	for _, part := range m.Parts {
		for _, t := range part.Triangles {
			all = append(all, part.Positions[t[0]], part.Positions[t[1]], part.Positions[t[2]])
		}
	}
	return all
}

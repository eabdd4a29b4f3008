package pipeline

import (
	"bytes"
	"image/jpeg"
	"os"
	"path/filepath"
	"slices"
	"strings"

	"github.com/sightline/sightline/gpu/frame"
	"github.com/sightline/sightline/internal/dataset"
	"github.com/sightline/sightline/internal/fastpng"
)

// jpegQuality keeps the colour of objects a dozen pixels wide.
const jpegQuality = 95

// partOf says what the renderer must return for each pass.
var partOf = map[Pass]frame.Parts{IDs: frame.IDs, Depth: frame.Depth, Normals: frame.Normals, Flow: frame.Depth}

// take renders one shot at a desk, and writes or holds its files.
func (s *Studio) take(shot Shot, d *desk, take *Take) error {
	job := &shot.Job
	if job.Width == 0 {
		job.Width, job.Height = s.Output.Width, s.Output.Height
	}
	job.Draft = s.Output.Draft
	for _, pass := range s.Output.Passes {
		job.Want |= partOf[pass]
	}
	if err := s.renderer.Render(*job, &d.frame); err != nil {
		return err
	}
	s.frames.Add(1)

	s.encoders <- struct{}{}
	defer func() { <-s.encoders }()
	*take = Take{Objects: slices.Clone(d.frame.Objects), Ground: d.frame.Ground}
	take.Accepted = shot.Accept == nil || shot.Accept(&d.frame)
	if !take.Accepted || shot.Path == "" {
		return nil
	}
	for _, path := range s.Output.Files(shot.Path, shot.Next != nil) {
		if shot.KeepExisting {
			if _, err := os.Stat(path); err == nil {
				continue
			}
		}
		var err error
		if d.file, err = encode(d.file[:0], path, &shot, &d.frame); err != nil {
			return err
		}
		if shot.Hold {
			take.held = append(take.held, heldFile{path, slices.Clone(d.file)})
		} else if err := dataset.WriteFile(path, d.file); err != nil {
			return err
		}
	}
	return nil
}

// encode appends the content of one of a shot's files to dst.
func encode(dst []byte, path string, shot *Shot, f *frame.Frame) ([]byte, error) {
	switch ext := strings.ToLower(filepath.Ext(path)); {
	case path != shot.Path:
		return fastpng.AppendGray16(dst, f.IDs, f.Width, f.Height), nil
	case ext == ".jpg" || ext == ".jpeg":
		buffer := bytes.NewBuffer(dst)
		err := jpeg.Encode(buffer, f.Image(), &jpeg.Options{Quality: jpegQuality})
		return buffer.Bytes(), err
	default:
		return f.AppendPNG(dst), nil
	}
}

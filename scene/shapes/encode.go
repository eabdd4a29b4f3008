package shapes

import (
	"encoding/json"
	"strconv"
)

// AppendJSON appends the scene's annotation file to dst, with a line for each entity and relation.
// The picture's size and the arrow style are written only where they are not the defaults.
func (s *Scene) AppendJSON(dst []byte) []byte {
	filename, _ := json.Marshal(s.Filename) // a string always encodes
	t := text(dst).number("{\n  \"image_id\": ", s.ID)
	t = append(t.raw(",\n  \"image_filename\": "), filename...)
	if s.Width != Side || s.Height != Side {
		t = t.number(",\n  \"image_size\": [", s.Width).number(", ", s.Height).raw("]")
	}
	if s.ArrowStyle == EdgeArrows {
		t = t.word(",\n  \"arrow_style\": ", string(s.ArrowStyle))
	}
	t = t.number(",\n  \"num_entities\": ", len(s.Entities)).raw(",\n  \"entities\": [")
	for i, e := range s.Entities {
		t = t.item(i).number(`{"id": `, e.ID).
			word(`, "shape": `, string(e.Shape)).word(`, "size": `, e.Size).word(`, "color": `, e.Color).
			number(`, "center": [`, e.Center[0]).number(", ", e.Center[1]).
			number(`], "bbox": {"x_min": `, e.Box.XMin).number(`, "y_min": `, e.Box.YMin).
			number(`, "x_max": `, e.Box.XMax).number(`, "y_max": `, e.Box.YMax).raw("}}")
	}
	t = t.raw("\n  ],\n  \"relations\": [")
	for i, r := range s.Relations {
		t = t.item(i).number(`{"subject_id": `, r.Subject).number(`, "object_id": `, r.Object).
			word(`, "relation": `, s.stated(r)).flag(`, "explicit": `, r.Explicit)
		if r.Masked {
			t = t.flag(`, "masked": `, true)
		}
		t = t.raw("}")
	}
	return s.appendMask(t.raw("\n  ]")).raw("\n}\n")
}

func (s *Scene) appendMask(t text) text {
	if s.Mask == nil {
		return t
	}
	t = t.word(",\n  \"masking_info\": {\"type\": ", string(s.Mask.Type)).raw(`, "masked_item": `)
	if s.Mask.Type == ObjectMask {
		t = t.number(`{"entity_id": `, s.Mask.Item).raw("}")
	} else {
		r := s.Relations[s.Mask.Item]
		t = t.number(`{"relation_index": `, s.Mask.Item).word(`, "relation": `, s.stated(r)).
			flag(`, "was_explicit": `, r.Explicit).raw("}")
	}
	if s.Mask.ChangedPixels >= 0 {
		t = t.number(`, "changed_pixels": `, s.Mask.ChangedPixels)
	}
	return t.raw("}")
}

// stated returns a relation's direction as the file gives it.
func (s *Scene) stated(r Relation) string {
	if s.Legacy {
		return string(opposites[r.Direction])
	}
	return string(r.Direction)
}

// text is JSON under construction. Indenting with encoding/json would cost more than sampling the
// scene does, and would spread an entity over sixteen lines.
type text []byte

func (t text) raw(s string) text { return append(t, s...) }
func (t text) number(prefix string, n int) text {
	return strconv.AppendInt(t.raw(prefix), int64(n), 10)
}
func (t text) flag(prefix string, b bool) text { return strconv.AppendBool(t.raw(prefix), b) }

// word appends one of the package's own words, which need no escaping.
func (t text) word(prefix, s string) text { return t.raw(prefix).raw(`"`).raw(s).raw(`"`) }

// item starts the line of a list's i-th element.
func (t text) item(i int) text {
	if i > 0 {
		t = t.raw(",")
	}
	return t.raw("\n    ")
}

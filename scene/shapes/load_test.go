package shapes

import (
	"os"
	"path/filepath"
	"strings"
	"testing"

	"github.com/google/go-cmp/cmp"
	"github.com/google/go-cmp/cmp/cmpopts"
)

func loadText(t testing.TB, text string) (*Scene, error) {
	t.Helper()
	path := filepath.Join(t.TempDir(), "annotation.json")
	if err := os.WriteFile(path, []byte(text), 0o666); err != nil {
		t.Fatal(err)
	}
	return Load(path)
}

func TestScenesAndTwinsSurviveTheirFiles(t *testing.T) {
	for _, settings := range []Settings{{}, {Width: 448, Height: 300, ArrowStyle: EdgeArrows}} {
		s := sampler(t, settings)
		for i := range 20 {
			scene := s.Sample(3, i)
			scene.Legacy = i%2 == 0
			twin := scene.Twin(42, false)
			twin.Mask.ChangedPixels, twin.Legacy = i, scene.Legacy && len(twin.Relations) > 0
			for _, want := range []*Scene{scene, twin} {
				got, err := loadText(t, string(want.AppendJSON(nil)))
				if err != nil {
					t.Fatal(err)
				}
				if diff := cmp.Diff(want, got, cmpopts.EquateEmpty()); diff != "" {
					t.Error(diff)
				}
			}
		}
	}
}

// original has its relation in reverse, and words as a person might retype them.
const original = `{"image_id": 7, "image_filename": "image_00007.png", "entities": [
	{"id": 0, "shape": "circle", "size": "small", "color": " Red ", "center": [60, 100]},
	{"id": 2, "shape": "Square", "size": "large", "color": "blue", "center": [160, 110]}],
	"relations": [{"subject_id": 0, "object_id": 2, "relation": "right of", "explicit": true}]}`

func TestDirectionsComeFromTheCentres(t *testing.T) {
	s, err := loadText(t, original)
	if err != nil {
		t.Fatal(err)
	}
	if s.Relations[0].Direction != LeftOf || !s.Legacy || s.Entity(0).Name() != "red circle" || s.Entity(2).Box != (Box{120, 70, 200, 150}) {
		t.Errorf("got %+v", s)
	}
}

func TestMalformedAnnotationsNameFileAndField(t *testing.T) {
	const masking = `"image_id": 7, "masking_info": `
	for _, c := range []struct{ old, new, want string }{
		{`"circle"`, `"hexagon"`, `entities[0].shape: "hexagon" is unknown`},
		{`"blue"`, `"teal"`, `entities[1].color: "teal" is unknown`},
		{`"size": "large", `, ``, `entities[1].size: it is missing`},
		{`"id": 2`, `"id": 0`, `entities[1].id: an earlier entity`},
		{`[60, 100]`, `[60]`, `entities[0].center: it must be [x, y]`},
		{`[60, 100]`, `[60, 9000000000]`, `entities[0].center: it must be [x, y]`},
		{`[60, 100]`, `"middle"`, `entities.center: found JSON string`},
		{`"object_id": 2`, `"object_id": 1`, `relations[0].object_id: no entity has the id 1`},
		{`"object_id": 2`, `"object_id": 0`, `relations[0].object_id: an entity cannot be related to itself`},
		{`"subject_id": 0, `, ``, `relations[0].subject_id: it is missing`},
		{`"right of"`, `"near"`, `relations[0].relation: "near" is unknown`},
		{`, "explicit": true`, ``, `relations[0].explicit: it is missing`},
		{`"relations"`, `"links"`, `relations: it is missing`},
		{`"image_00007.png"`, `"../../x.png"`, `image_filename: "../../x.png" must be a plain name`},
		{`"image_id": 7`, `"image_id": 7, "image_size": [9000, 224]`, `image_size: it must be`},
		{`"image_id": 7`, masking + `{"type": "colour"}`, `masking_info.type: "colour" is unknown`},
		{`"image_id": 7`, masking + `{"type": "relation", "masked_item": {"relation_index": 1}}`, `relation_index: it is 1`},
		{`"image_id": 7`, masking + `{"type": "object", "masked_item": {"entity_id": 2}}`, `entity_id: entity 2 is masked`},
	} {
		_, err := loadText(t, strings.Replace(original, c.old, c.new, 1))
		if err == nil || !strings.Contains(err.Error(), "annotation.json") || !strings.Contains(err.Error(), c.want) {
			t.Errorf("with %s: %v, want %s", c.new, err, c.want)
		}
	}
}

func FuzzLoad(f *testing.F) {
	f.Add(original)
	f.Add(string(sampler(f, Settings{ArrowStyle: EdgeArrows}).Sample(0, 1).Twin(42, false).AppendJSON(nil)))
	f.Fuzz(func(t *testing.T, text string) {
		s, err := loadText(t, text)
		if err != nil {
			return
		}
		if err := s.Canvas().Validate(); err != nil {
			t.Errorf("it loads, but cannot be painted: %v", err)
		}
		if twin := s.Twin(0, false); twin != nil && s.ChangedPixels(twin.Mask) > s.Width*s.Height {
			t.Error("more pixels changed than there are")
		}
	})
}

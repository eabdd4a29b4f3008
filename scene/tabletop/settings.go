package tabletop

import (
	"errors"
	"fmt"
	"maps"
	"math"
	"slices"
	"strings"

	"github.com/sightline/sightline/scene"
	"github.com/sightline/sightline/scene/asset"
)

// Limits on the Settings.
const (
	maxObjects = 64
	maxViews   = 64
	// placeCapacity is the number of bins that every place has, whatever the table's size.
	placeCapacity = 20
)

// Settings say what scenes to sample. Start from DefaultSettings.
type Settings struct {
	MinObjects, MaxObjects int
	// MaxAnswer is the size of the largest group of like objects that scenes are built around.
	MaxAnswer int
	Shapes    []Shape
	// ShapeWeights and ColorWeights are relative probabilities by name; names left out never occur.
	// An empty map makes all equally likely.
	ShapeWeights, ColorWeights map[string]float64
	Locations                  []string

	Views, Width, Height int
	// MaxOcclusion, MinPixels and MinDeltaE are what the pictures will be held to. The sampler aims
	// well inside them, but only a render can tell. MinPixels is at 1024x576; see PixelFloor.
	MaxOcclusion float64
	MinPixels    int
	MinDeltaE    float64

	models []asset.Model
}

// DefaultSettings returns the settings of `sightline generate tabletop`.
func DefaultSettings() Settings {
	return Settings{
		MinObjects: 5, MaxObjects: 20, MaxAnswer: 15, Shapes: Shapes(), Locations: Locations(),
		Views: 5, Width: 1024, Height: 576, MaxOcclusion: 0.4, MinPixels: 150, MinDeltaE: 12.5,
	}
}

// PixelFloor scales an area in a 1024x576 picture to a picture of another size.
func PixelFloor(pixels, width, height int) int {
	scale := min(float64(width)/1024, float64(height)/576)
	return max(1, int(math.Ceil(float64(pixels)*scale*scale)))
}

// InUse returns the names of the shapes and colours that can occur.
func (s *Settings) InUse() (shapeNames, colorNames []string) {
	return possible(keys(s.Shapes), s.ShapeWeights), possible(keys(colors), s.ColorWeights)
}

func possible(names []string, weights map[string]float64) []string {
	return slices.DeleteFunc(names, func(name string) bool { return len(weights) > 0 && weights[name] == 0 })
}

// Validate names the first constraint that no scene could meet.
func (s *Settings) Validate() error {
	for _, check := range []func() error{s.checkLocations, s.checkCounts, s.checkWeights, s.checkPictures} {
		if err := check(); err != nil {
			return err
		}
	}
	return nil
}

func (s *Settings) checkLocations() error {
	if len(s.Locations) == 0 {
		return fmt.Errorf("locations: give at least one of %s", strings.Join(Locations(), ", "))
	}
	for i, place := range s.Locations {
		if err := oneOf("location", place, Locations()); err != nil {
			return fmt.Errorf("locations: %w", err)
		}
		if slices.Contains(s.Locations[:i], place) {
			return fmt.Errorf("locations: %q is given twice", place)
		}
	}
	return nil
}

func (s *Settings) checkCounts() error {
	switch bins := placeCapacity * len(s.Locations); {
	case s.MinObjects < 1 || s.MinObjects > s.MaxObjects:
		return fmt.Errorf("objects: %d-%d must start at 1 or more, with the smaller number first", s.MinObjects, s.MaxObjects)
	case s.MaxObjects > bins:
		return fmt.Errorf("objects: %d objects do not fit in the %d bins of the locations %s; ask for fewer objects (at most %d in any case) or allow more locations",
			s.MaxObjects, bins, strings.Join(s.Locations, ", "), maxObjects)
	case s.MaxObjects > maxObjects:
		return fmt.Errorf("objects: %d is more than the %d whose bins can all be kept in view", s.MaxObjects, maxObjects)
	case s.MaxAnswer < 1 || s.MaxAnswer > maxObjects:
		return fmt.Errorf("max-answer: %d must be from 1 to %d", s.MaxAnswer, maxObjects)
	case s.Views < 1 || s.Views > maxViews:
		return fmt.Errorf("views: %d must be from 1 to %d", s.Views, maxViews)
	}
	return nil
}

func (s *Settings) checkWeights() error {
	if len(s.Shapes) == 0 {
		return errors.New("there are no shapes to choose from")
	}
	if err := checkWeights("shape", keys(s.Shapes), s.ShapeWeights); err != nil {
		return fmt.Errorf("shape-probabilities: %w", err)
	}
	if err := checkWeights("color", keys(colors), s.ColorWeights); err != nil {
		return fmt.Errorf("color-probabilities: %w", err)
	}
	return nil
}

func checkWeights(what string, names []string, weights map[string]float64) error {
	total := 0.0
	for _, name := range slices.Sorted(maps.Keys(weights)) {
		if err := oneOf(what, name, names); err != nil {
			return err
		}
		if total += weights[name]; !(weights[name] >= 0) || math.IsInf(total, 0) {
			return fmt.Errorf("%s has %g, but a probability must be finite and not negative", name, weights[name])
		}
	}
	if len(weights) > 0 && total == 0 {
		return errors.New("they are all 0; make at least one positive")
	}
	return nil
}

func (s *Settings) checkPictures() error {
	switch {
	case min(s.Width, s.Height) < 1 || max(s.Width, s.Height) > scene.MaxSide:
		return fmt.Errorf("size: each side of %dx%d must be from 1 to %d pixels", s.Width, s.Height, scene.MaxSide)
	case !(s.MaxOcclusion >= 0 && s.MaxOcclusion < 1):
		return fmt.Errorf("max-occlusion: %g must be a share from 0 to below 1, such as 0.4", s.MaxOcclusion)
	case s.MinPixels < 1:
		return fmt.Errorf("min-pixels: %d must be at least 1", s.MinPixels)
	case !(s.MinDeltaE >= 0):
		return fmt.Errorf("min-delta-e: the ΔE limit %g must not be negative", s.MinDeltaE)
	}
	_, inUse := s.InUse()
	for _, name := range inUse {
		if best := bestContrast(name, s.MinDeltaE); s.MinDeltaE > best {
			return fmt.Errorf("min-delta-e: a ΔE of %g is unreachable, since %s objects have a contrast of at most %.0f with any floor or table; lower it, or leave %s out",
				s.MinDeltaE, name, best, name)
		}
	}
	return nil
}

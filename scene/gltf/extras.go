package gltf

import (
	"encoding/json"

	"github.com/sightline/sightline/scene"
)

// extras holds what a stage has and glTF has no word for, as {"sightline": ...}.
type extras[T any] struct {
	Ours *T `json:"sightline"`
}

// UnmarshalJSON never fails, since other programs may put anything in their extras.
func (e *extras[T]) UnmarshalJSON(data []byte) error {
	var fields struct{ Sightline *T }
	if json.Unmarshal(data, &fields) == nil {
		e.Ours = fields.Sightline
	}
	return nil
}

// surroundings belong to the scene.
type surroundings struct {
	Ground  scene.Ground  `json:"ground"`
	Sky     scene.Sky     `json:"sky"`
	Ambient scene.Ambient `json:"ambient"`
	Lights  []scene.Light `json:"lights"`
}

// role belongs to a root node.
type role struct {
	Fixture  bool `json:"fixture,omitempty"`
	Ground   bool `json:"ground,omitempty"`
	NoShadow bool `json:"no_shadow,omitempty"`
}

// pictureSize belongs to a camera.
type pictureSize struct {
	Width  int `json:"width"`
	Height int `json:"height"`
}

package freeform

import (
	"cmp"
	"errors"
	"fmt"
	"strings"

	"github.com/sightline/sightline/scene"
)

const defaultFOV = 60

type camera struct {
	Name     string   `json:"name"`
	Position numbers  `json:"position"`
	LookAt   numbers  `json:"look_at"`
	Yaw      float64  `json:"yaw_deg"`
	Pitch    float64  `json:"pitch_deg"`
	FOV      *float64 `json:"fov_deg"`
}

func (f *file) view(from *camera, index int) (scene.View, error) {
	c := scene.Camera{Yaw: from.Yaw, Pitch: from.Pitch, FOV: *cmp.Or(from.FOV, new(float64(defaultFOV)))}
	var target scene.Vec3
	switch err := cmp.Or(from.Position.store("position", &c.Position), from.LookAt.store("look_at", &target)); {
	case err != nil:
		return scene.View{}, err
	case from.Position == nil:
		return scene.View{}, errors.New(`a camera needs a "position"`)
	case from.LookAt == nil:
	case from.Yaw != 0 || from.Pitch != 0:
		return scene.View{}, errors.New(`give either "look_at", or "yaw_deg" and "pitch_deg"`)
	case target == c.Position:
		return scene.View{}, errors.New(`"look_at" must differ from "position"`)
	default:
		c = scene.LookAt(c.Position, target, c.FOV)
	}
	name := cmp.Or(strings.TrimSpace(from.Name), fmt.Sprint("camera_", index))
	return scene.View{Name: name, Camera: c, Width: f.Width, Height: f.Height}, c.Validate()
}

type light struct {
	Direction numbers  `json:"direction"`
	Position  numbers  `json:"position"`
	Color     color    `json:"color"`
	Intensity *float64 `json:"intensity"`
	Radius    *float64 `json:"radius"`
	NoShadow  bool     `json:"no_shadow"`
}

func (from *light) convert(int) (scene.Light, error) {
	l := scene.Light{Color: scene.RGB{1, 1, 1}, Radius: *cmp.Or(from.Radius, new(0.05)), NoShadow: from.NoShadow}
	err := cmp.Or(from.Direction.store("direction", &l.Direction), from.Position.store("position", &l.Position), from.Color.store("color", &l.Color))
	if err == nil && (l.Direction == scene.Vec3{}) == (from.Position == nil) {
		err = errors.New(`give a sun a "direction" towards it, or a lamp a "position"`)
	}
	l.Color = l.Color.Mul(*cmp.Or(from.Intensity, new(1.0)))
	return l, err
}

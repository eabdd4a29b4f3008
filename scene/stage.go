package scene

// Stage is a world with the views to take of it: what a scene file holds.
type Stage struct {
	World World
	Views []View
}

// View is a camera with the size of its picture, in pixels.
type View struct {
	Name          string
	Camera        Camera
	Width, Height int
}

// Package display opens X11 windows through GLFW, in builds with the tag glfw.
//
// GLFW wants its windows made and its events read on the main thread, which a library cannot claim.
// On X11 that rule comes down to using one thread throughout, so the package keeps a thread of its
// own, and any goroutine may call it.
package display

//go:build !amd64

package cpu

func vectorPaths() []path { return nil }

//go:build !linux

package pipeline

import "os"

func openFolder(dir string) (*os.File, error) { return os.Open(dir) }

package dataset

import (
	"bufio"
	"errors"
	"fmt"
	"io"
	"io/fs"
	"math/rand/v2"
	"os"
	"path/filepath"
)

// TempSuffix ends the name of a file that is still being written. Such names also start with a dot.
const TempSuffix = ".partial"

// WriteFile makes path appear with all of data or not at all, creating its folders if need be.
func WriteFile(path string, data []byte) error {
	return publish(path, func(f *os.File) error {
		_, err := f.Write(data)
		return err
	})
}

// WriteStream is WriteFile for content that is produced piece by piece.
func WriteStream(path string, write func(io.Writer) error) error {
	return publish(path, func(f *os.File) error {
		w := bufio.NewWriterSize(f, 1<<16)
		if err := write(w); err != nil {
			return err
		}
		return w.Flush()
	})
}

func publish(path string, fill func(*os.File) error) error {
	dir, name := filepath.Split(path)
	// The random part keeps two processes that write the same file out of each other's way.
	temp := fmt.Sprintf("%s.%s.%08x%s", dir, name, rand.Uint32(), TempSuffix)
	const flags = os.O_WRONLY | os.O_CREATE | os.O_EXCL
	f, err := os.OpenFile(temp, flags, 0o666)
	if errors.Is(err, fs.ErrNotExist) {
		if err = os.MkdirAll(dir, 0o777); err == nil {
			f, err = os.OpenFile(temp, flags, 0o666)
		}
	}
	if err != nil {
		return fmt.Errorf("writing %s: %w", path, err)
	}
	if err = errors.Join(fill(f), f.Close()); err == nil {
		err = os.Rename(temp, path)
	}
	if err != nil {
		_ = os.Remove(temp) // the first error is the one to report
		return fmt.Errorf("writing %s: %w", path, err)
	}
	return nil
}

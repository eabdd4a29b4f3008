package shapes

import (
	"errors"
	"fmt"
	"os"
	"path/filepath"
	"regexp"
	"slices"

	"github.com/sightline/sightline/internal/textfile"
)

// idRange is a batch's ids, from first to last inclusive.
type idRange struct{ first, last int }

func (r idRange) has(id int) bool { return id >= r.first && id <= r.last }

func (r idRange) metadataFile() string {
	return fmt.Sprintf("metadata_%05d_%05d.json", r.first, r.last)
}

type splits struct {
	Train []int `json:"train"`
	Val   []int `json:"val"`
	Test  []int `json:"test"`
}

var metadataName = regexp.MustCompile(`^metadata(_\d+_\d+)?\.json$`)

// readSplits returns each id's split, from whatever metadata files there are.
func readSplits(dir string) (map[int]string, error) {
	entries, err := os.ReadDir(dir)
	byID := map[int]string{}
	for _, entry := range slices.Backward(entries) {
		if !metadataName.MatchString(entry.Name()) {
			continue
		}
		var file struct{ Splits splits }
		err = errors.Join(err, textfile.ReadJSON(filepath.Join(dir, entry.Name()), &file))
		for name, ids := range map[string][]int{"train": file.Splits.Train, "val": file.Splits.Val, "test": file.Splits.Test} {
			for _, id := range ids {
				byID[id] = name
			}
		}
	}
	return byID, err
}

package opengl

import (
	"slices"
	"testing"
)

// machine has three GPUs with the given CUDA numbers, then a software driver.
func machine(cuda ...int) []Device {
	return []Device{
		{Index: 0, UUID: "aaaa1111000000000000000000000000", cuda: cuda[0]},
		{Index: 1, UUID: "aaaa2222000000000000000000000000", cuda: cuda[1]},
		{Index: 2, UUID: "12345678000000000000000000000000", cuda: cuda[2]},
		{Index: 3, Software: true, cuda: -1},
	}
}

func TestChoose(t *testing.T) {
	physical, unnumbered := machine(2, 0, 1), machine(-1, -1, -1)
	twoDrivers := append(machine(0, 1, 2), Device{Index: 4, UUID: physical[0].UUID, cuda: -1})
	for name, c := range map[string]struct {
		devices []Device
		request string
		visible *string
		want    []int // nil for an error
	}{
		"default":                     {physical, "", nil, []int{0, 1, 2, 3}},
		"all, without repeats":        {twoDrivers, "ALL", nil, []int{0, 1, 2, 3}},
		"index":                       {physical, "1", new("0"), []int{1}},
		"software by index":           {physical, "3", nil, []int{3}},
		"UUID":                        {physical, "GPU-AAAA2222-0000-0000-0000-000000000000", nil, []int{1}},
		"start of a UUID, all digits": {physical, "12345678", nil, []int{2}},
		"UUID with two drivers":       {twoDrivers, "aaaa1", nil, []int{0, 4}},
		"ambiguous UUID":              {physical, "GPU-aaaa", nil, nil},
		"index out of range":          {physical, "4", nil, nil},
		"negative index":              {physical, "-1", nil, nil},
		"visible by CUDA's order":     {physical, "", new("2"), []int{0, 3}},
		"two visible":                 {physical, "all", new("1, 0"), []int{2, 1, 3}},
		"renumbered by the driver":    {machine(-1, -1, 0), "", new("5"), []int{2, 3}},
		"two renumbered":              {machine(1, -1, 0), "all", new("5,7"), []int{2, 0, 3}},
		"no CUDA numbers":             {unnumbered, "", new("1"), []int{1, 3}},
		"visible by UUID":             {machine(-1, 0, -1), "", new("GPU-aaaa2222"), []int{1, 3}},
		"empty":                       {physical, "", new(""), []int{3}},
		"minus one":                   {unnumbered, "", new("-1"), []int{3}},
		"minus one, renumbered":       {machine(0, -1, -1), "", new("-1"), []int{3}},
		"junk":                        {physical, "", new("NoDevFiles"), []int{3}},
		"junk ends the list":          {physical, "all", new("0,x"), []int{1, 3}},
		"a GPU named twice":           {unnumbered, "all", new("1,1"), []int{1, 3}},
		"beyond the last":             {physical, "", new("7"), []int{3}},
	} {
		chosen, err := Choose(c.devices, c.request, c.visible)
		var got []int
		for _, d := range chosen {
			got = append(got, d.Index)
		}
		if !slices.Equal(got, c.want) || (err != nil) != (c.want == nil) {
			t.Errorf("%s: got %v and error %v, want %v", name, got, err, c.want)
		}
	}
}

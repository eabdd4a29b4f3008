package main

import (
	"slices"
	"strings"

	"github.com/spf13/cobra"
)

// translate rewrites the habits of the original tools' command lines that go beyond a flag's name:
// "--times 3 2" means "--times 3,2", and "--base_dir DIR" means "DIR" to a command that takes one,
// as does the "--config-file RUN" of REM's renderer.
func translate(root *cobra.Command, args []string) []string {
	cmd, _, err := root.Find(args)
	if err != nil || slices.Contains(args, "--") {
		return args
	}
	takesPaths := strings.Contains(cmd.Use, " ")
	translated := []string{}
	for i := 0; i < len(args); i++ {
		name, value, hasValue := strings.Cut(args[i], "=")
		if !strings.HasPrefix(name, "--") {
			translated = append(translated, args[i])
			continue
		}
		flag := cmd.Flags().Lookup(name[2:])
		switch spelled := strings.ReplaceAll(name, "_", "-"); {
		case takesPaths && (spelled == "--base-dir" || flag == nil && (spelled == "--output-dir" || spelled == "--config-file")):
			if hasValue {
				translated = append(translated, value)
			}
		case flag != nil && !takesPaths && !hasValue && isList(flag.Value.Type()):
			var items []string
			for ; i+1 < len(args) && !isFlag(args[i+1]); i++ {
				items = append(items, strings.Trim(args[i+1], ","))
			}
			translated = append(translated, name)
			if len(items) > 0 {
				translated = append(translated, strings.Join(items, ","))
			}
		default:
			translated = append(translated, args[i])
		}
	}
	return translated
}

func isList(flagType string) bool { return flagType == "list" || strings.HasSuffix(flagType, "Slice") }

// isFlag takes a negative number for a value.
func isFlag(arg string) bool { return len(arg) > 1 && arg[0] == '-' && (arg[1] < '0' || arg[1] > '9') }

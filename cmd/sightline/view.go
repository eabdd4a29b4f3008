package main

import (
	"fmt"
	"io"

	"github.com/spf13/cobra"

	"github.com/sightline/sightline/internal/kinds/trajectory"
	"github.com/sightline/sightline/internal/pipeline"
	"github.com/sightline/sightline/internal/viewer"
)

func newViewCommand() *cobra.Command {
	var (
		renderer rendererFlags
		output   pipeline.Output
		out      string
	)
	cmd := &cobra.Command{
		Use:   "view RUN",
		Short: "Walk through a run's scene in a window",
		Long: "Walk through a run's scene in a window, which lists the keys.\n\n" +
			"RUN is a run's folder, or a trajectory dataset for its first run. It is never changed:\n" +
			"a walk is saved as a new run. The window needs a build with the tag glfw (make viewer).",
		Example: "  sightline view walks/0001-run",
		Args:    needs("RUN"),
		RunE: func(cmd *cobra.Command, args []string) error {
			if errNoViewer != nil {
				return errNoViewer
			}
			source, err := trajectory.OpenSource(args[0])
			if err != nil {
				return err
			}
			dir, err := source.WalksDir(out)
			if err != nil {
				return err
			}
			runner, err := renderer.open(cmd)
			if err != nil {
				return err
			}
			defer runner.Renderer.Close()
			window, err := openWindow()
			if err != nil {
				return err
			}
			defer window.Close()
			note(cmd, "Showing %s. Enter saves the walk in %s, and Esc quits.", source.Name, dir)
			v := viewer.New(source, runner, output, dir)
			if err := v.Run(cmd.Context(), window); err != nil {
				return err
			}
			return printResult(cmd, map[string]any{"run": source.Dir, "saved": v.Saved()}, func(w io.Writer) {
				fmt.Fprintf(w, "Saved %s\n", counted(len(v.Saved()), "walk"))
				printIndented(w, v.Saved())
			})
		},
	}
	flags := cmd.Flags()
	flags.SortFlags = false
	flags.StringVarP(&out, "output", "o", "", "folder for saved walks (default: saved-walks, beside RUN)")
	output.Flags(flags)
	renderer.bind(flags)
	return cmd
}

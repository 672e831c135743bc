package main

import (
	"context"
	"errors"
	"os"
	"os/signal"
	"syscall"

	"github.com/mattn/go-isatty"
	"github.com/spf13/cobra"

	"lakescript/session"
	"lakescript/session/batch"
	"lakescript/session/notebook"
)

func runCommand() *cobra.Command {
	var (
		statements []string
		format     string
		keepGoing  bool
	)
	command := &cobra.Command{
		Use:   "run [FILE...]",
		Short: "Run SQL files and notebooks in one session",
		Long: `Run .sql files, Databricks source files and .ipynb notebooks in one session, and then each -e.
The file - is standard input. The exit status is 1 after a SQL error and 2 after bad usage.`,
		Example: `  lakescript run setup.sql pipeline.ipynb
  lakescript run load.sql -e 'SELECT * FROM orders' --format csv > orders.csv`,
		ValidArgsFunction: completeNotebooks,
		RunE: func(command *cobra.Command, paths []string) error {
			printer, err := batch.NewPrinter(format, os.Stdout, os.Stderr, errorColors())
			if err != nil {
				return err
			}
			printer.OutIsTerminal = isatty.IsTerminal(os.Stdout.Fd())
			printer.LogIsTerminal = isatty.IsTerminal(os.Stderr.Fd()) && os.Getenv("TERM") != "dumb"
			if len(paths)+len(statements) == 0 {
				return errors.New("nothing to run: give a file or -e")
			}
			cells, err := readCells(paths, statements)
			if err != nil {
				return err
			}
			ctx, stop := interruptible(command)
			defer stop()
			return withSession(command, printer.NeedsAllRows(), func(s *session.Session) error {
				ok, err := batch.Run(ctx, s, cells, printer, keepGoing)
				if err == nil && !ok {
					return errFailed
				}
				return failure(err)
			})
		},
	}
	flags := command.Flags()
	flags.StringArrayVarP(&statements, "execute", "e", nil, "Run `SQL` as one cell, after the files; may be repeated")
	flags.StringVar(&format, "format", "table", "Print results as `table|csv|json`")
	flags.BoolVar(&keepGoing, "keep-going", false, "Run the remaining cells after one has failed")
	completeFlag(command, "format", "table", "csv", "json")
	completeFlag(command, "execute")
	addSessionFlags(command)
	return command
}

// interruptible returns a context that a signal cancels. A second signal ends the process at once.
func interruptible(command *cobra.Command) (context.Context, context.CancelFunc) {
	ctx, stop := signal.NotifyContext(command.Context(), os.Interrupt, syscall.SIGTERM)
	context.AfterFunc(ctx, stop)
	return ctx, stop
}

// readCells reads everything before anything runs, so that a misspelt path costs no work.
func readCells(paths, statements []string) ([]notebook.Cell, error) {
	var cells []notebook.Cell
	for _, path := range paths {
		read := notebook.ReadFile
		if path == "-" {
			read = func(string) ([]notebook.Cell, error) { return notebook.Read("stdin", os.Stdin) }
		}
		more, err := read(path)
		if err != nil {
			return nil, err
		}
		cells = append(cells, more...)
	}
	for _, statement := range statements {
		cells = append(cells, notebook.Cell{Name: "-e", Text: statement})
	}
	return cells, nil
}

func errorColors() session.Palette {
	if isatty.IsTerminal(os.Stderr.Fd()) && os.Getenv("NO_COLOR") == "" {
		return session.ANSI
	}
	return session.Palette{}
}

package main

import (
	"errors"
	"fmt"
	"os"

	"github.com/spf13/cobra"

	"lakescript/kernelspec"
)

// location is the choice of a Jupyter data directory.
type location struct {
	environment bool
	prefix      string
}

func (l *location) addFlags(command *cobra.Command) {
	flags := command.Flags()
	flags.Bool("user", false, "In your own Jupyter data directory (the default)")
	flags.BoolVar(&l.environment, "sys-prefix", false, "In the active virtual or conda environment")
	flags.StringVar(&l.prefix, "prefix", "", "In `DIR`/share/jupyter")
	cobra.CheckErr(command.MarkFlagDirname("prefix"))
	command.ValidArgsFunction = cobra.NoFileCompletions
	command.MarkFlagsMutuallyExclusive("user", "sys-prefix", "prefix")
}

func (l *location) dataDir() (string, error) {
	switch {
	case l.prefix != "":
		return kernelspec.PrefixDir(l.prefix)
	case l.environment:
		return kernelspec.EnvironmentDir()
	}
	return kernelspec.UserDir()
}

func installCommand() *cobra.Command {
	var where location
	command := &cobra.Command{
		Use:   "install",
		Short: "Make the kernel known to Jupyter and VS Code",
		Args:  cobra.NoArgs,
		RunE: func(command *cobra.Command, _ []string) error {
			advice, err := install(where)
			return report(command, advice, err)
		},
	}
	where.addFlags(command)
	return command
}

func install(where location) (advice string, err error) {
	dataDir, dirErr := where.dataDir()
	executable, err := os.Executable()
	if err := errors.Join(dirErr, err); err != nil {
		return "", err
	}
	dir, err := kernelspec.Install(dataDir, executable, "kernel")
	advice = fmt.Sprintf("Installed the kernelspec in %s\nIt starts %s; install again if you move that file.\n\n", dir, executable)
	if where.prefix != "" {
		advice += fmt.Sprintf("If Jupyter is installed under another prefix, add %s to JUPYTER_PATH.\n", dataDir)
	}
	return advice + `Next: run "jupyter lab" and open a notebook with the kernel "Lakescript (SQL)".
In VS Code, open a notebook and choose Select Kernel > Jupyter Kernel.`, err
}

func uninstallCommand() *cobra.Command {
	var where location
	command := &cobra.Command{
		Use:   "uninstall",
		Short: "Remove what install wrote",
		Args:  cobra.NoArgs,
		RunE: func(command *cobra.Command, _ []string) error {
			dir, err := where.dataDir()
			if err == nil {
				dir, err = kernelspec.Uninstall(dir)
			}
			return report(command, "Removed "+dir, err)
		},
	}
	where.addFlags(command)
	return command
}

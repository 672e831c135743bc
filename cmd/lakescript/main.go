// Command lakescript runs Databricks SQL and SQL scripting, as a Jupyter kernel or from files.
package main

import (
	"errors"
	"fmt"
	"log"
	"os"
	"runtime"

	"github.com/spf13/cobra"

	"lakescript/kernel"
	"lakescript/session"
)

// Exit statuses.
const (
	statusFailed = 1
	statusUsage  = 2
)

// errFailed ends a command that was used properly and has already said what went wrong.
var errFailed = errors.New("failed")

func main() {
	log.SetFlags(0)
	log.SetPrefix("lakescript: ")
	switch command, err := rootCommand().ExecuteC(); {
	case errors.Is(err, errFailed):
		os.Exit(statusFailed)
	case err != nil:
		log.Printf("%v\nRun \"%s --help\" for usage.", err, command.CommandPath())
		os.Exit(statusUsage)
	}
}

func rootCommand() *cobra.Command {
	root := &cobra.Command{
		Use:   "lakescript",
		Short: "Run Databricks SQL and SQL scripting on in-memory tables, in Jupyter or from files",
		Example: `  lakescript install                      then choose Lakescript in Jupyter or VS Code
  lakescript run -e 'SELECT 6 * 7'
  lakescript run setup.sql pipeline.ipynb
  source <(lakescript completion bash)`,
		Version:       session.Version(),
		SilenceUsage:  true,
		SilenceErrors: true,
	}
	root.AddCommand(runCommand(), testCommand(), checkCommand(), installCommand(), uninstallCommand(), kernelCommand(), versionCommand())
	return root
}

// report ends a command with its message, or with an error that is not one of usage.
func report(command *cobra.Command, message string, err error) error {
	if err == nil {
		_, err = fmt.Fprintln(command.OutOrStdout(), message)
	}
	return failure(err)
}

// failure shows an error that is not one of usage. It passes nil through.
func failure(err error) error {
	if err == nil {
		return nil
	}
	log.Print(err)
	return errFailed
}

func kernelCommand() *cobra.Command {
	command := &cobra.Command{
		Use:   "kernel CONNECTION_FILE",
		Short: "Serve the Jupyter protocol; Jupyter runs this for you",
		// Some launchers append arguments that are meant for ipykernel.
		Args:               cobra.MinimumNArgs(1),
		FParseErrWhitelist: cobra.FParseErrWhitelist{UnknownFlags: true},
		RunE: func(command *cobra.Command, args []string) error {
			connection, err := kernel.ReadConnection(args[0])
			if err != nil {
				return err
			}
			return withSession(command, false, func(s *session.Session) error {
				releaseStartupPages()
				return failure(kernel.Serve(command.Context(), connection, s))
			})
		},
	}
	addSessionFlags(command)
	return command
}

func versionCommand() *cobra.Command {
	return &cobra.Command{
		Use:   "version",
		Short: "Print the version",
		Args:  cobra.NoArgs,
		RunE: func(command *cobra.Command, _ []string) error {
			return report(command, fmt.Sprintf("lakescript %s (%s, %s/%s)", session.Version(), runtime.Version(), runtime.GOOS, runtime.GOARCH), nil)
		},
	}
}

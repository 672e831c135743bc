package main

import (
	"fmt"

	"github.com/spf13/cobra"

	"lakescript/session"
	"lakescript/session/notebook"
)

func checkCommand() *cobra.Command {
	command := &cobra.Command{
		Use:   "check PATH...",
		Short: "List syntax errors and the forms that Databricks refuses, running nothing",
		Long: `List the syntax errors in files, or in the notebooks under folders, and the forms that Lakescript
accepts but Databricks refuses. Nothing runs. The exit status is 1 if anything is listed.`,
		Args:              cobra.MinimumNArgs(1),
		ValidArgsFunction: completeNotebooks,
		RunE: func(command *cobra.Command, paths []string) error {
			files, err := notebook.Find(paths, notebook.IsNotebook)
			if err != nil {
				return err
			}
			return withSession(command, false, func(s *session.Session) error { return checkFiles(s, files) })
		},
	}
	addSessionFlags(command)
	for _, setting := range session.Settings() { // the others are accepted, but nothing runs that they could change
		name := setting.Flag()
		command.Flag(name).Hidden = name != "param" && name != "mount"
	}
	return command
}

func checkFiles(s *session.Session, files []string) (outcome error) {
	for _, file := range files {
		cells, err := notebook.ReadFile(file)
		if err != nil {
			outcome = failure(err)
		}
		for _, problem := range s.Check(cells) {
			fmt.Println(problem.Summary())
			outcome = errFailed
		}
	}
	return outcome
}

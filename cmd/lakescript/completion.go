package main

import "github.com/spf13/cobra"

// completeNotebooks makes the shell offer folders and the files that hold cells.
var completeNotebooks = cobra.FixedCompletions([]string{"sql", "ipynb", "py"}, cobra.ShellCompDirectiveFilterFileExt)

// completeFlag makes the shell offer these values for a flag, and no files.
func completeFlag(command *cobra.Command, flag string, values ...string) {
	cobra.CheckErr(command.RegisterFlagCompletionFunc(flag, cobra.FixedCompletions(values, cobra.ShellCompDirectiveNoFileComp)))
}

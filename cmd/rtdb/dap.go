package main

import (
	"io"

	"github.com/spf13/cobra"

	"rtdb/inspect/dap"
)

// dapCommand writes to the unbuffered output, as the editor waits for each message.
func dapCommand(s *streams, stdout io.Writer) *cobra.Command {
	return &cobra.Command{
		Use:   "dap",
		Short: "Serve an editor over the Debug Adapter Protocol",
		Long: `Speak the Debug Adapter Protocol on standard input and output. An editor starts this command,
and its launch request names the program and the target.`,
		Example: "  rtdb dap",
		Args:    cobra.NoArgs,
		RunE:    func(*cobra.Command, []string) error { return dap.Serve(s.stdin, stdout) },
	}
}

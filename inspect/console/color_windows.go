package console

import "golang.org/x/sys/windows"

// enableColor asks the console to interpret escape sequences, which it does not by default.
func enableColor() bool {
	var mode uint32
	return windows.GetConsoleMode(windows.Stdout, &mode) == nil &&
		windows.SetConsoleMode(windows.Stdout, mode|windows.ENABLE_VIRTUAL_TERMINAL_PROCESSING) == nil
}

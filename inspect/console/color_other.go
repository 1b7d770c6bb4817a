//go:build !windows

package console

func enableColor() bool { return true }

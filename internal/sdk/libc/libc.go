// Package libc is the C library and the Darwin headers, sealed off from the host.
package libc

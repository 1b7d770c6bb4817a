package builtin

// Process is one running program, as the built-in libraries see it.
type Process struct{}

// Call is one call of a built-in function.
type Call struct{ *Process }

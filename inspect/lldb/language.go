package lldb

var languageCommands = []command{
	{name: "language", help: "Commands for a source language."},
	{name: "language objc", help: "Commands for the Objective-C runtime."},
}

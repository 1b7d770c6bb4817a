package saved

import (
	"maps"
	"os"
	"slices"

	"rtdb/arch"
	"rtdb/inspect"
)

// switches are the options that Settings.Switches names.
func switches(o *inspect.Options) map[string]*bool {
	return map[string]*bool{
		"objc-arc": &o.ForceARC, "no-objc-arc": &o.NoARC, "objc-weak": &o.Weak,
		"objc-arc-exceptions": &o.ARCExceptions, "unsigned-char": &o.UnsignedChar,
		"no-objc-convert-messages-to-runtime-calls": &o.PlainSends,
	}
}

// Of describes a debugger's program, and has no entries yet.
func Of(d *inspect.Debugger) Session {
	o := d.Options()
	s := Session{Settings: Settings{
		Target: d.Target().String(), Name: d.Name(), Seed: o.Seed, Defines: o.Defines, Args: o.Args, Env: o.Env,
	}}
	all := switches(&o)
	for _, name := range slices.Sorted(maps.Keys(all)) {
		if *all[name] {
			s.Settings.Switches = append(s.Settings.Switches, name)
		}
	}
	// A folder brings settings and resources that listings would not.
	if slices.ContainsFunc(o.Sources, isFolder) {
		return s
	}
	s.Files = d.Listings()
	return s
}

func isFolder(path string) bool {
	info, err := os.Stat(path)
	return err == nil && info.IsDir()
}

// Apply sets the options as they were in the session. Sources that they name replace its listings.
func (s *Session) Apply(o *inspect.Options) (err error) {
	o.Name, o.Seed = s.Settings.Name, s.Settings.Seed
	o.Args, o.Env = s.Settings.Args, s.Settings.Env
	o.Defines = slices.Concat(s.Settings.Defines, o.Defines)
	for name, option := range switches(o) {
		*option = slices.Contains(s.Settings.Switches, name)
	}
	if len(o.Sources) == 0 && len(o.Files) == 0 {
		o.Files = s.Files
	}
	o.Target, err = arch.Parse(s.Settings.Target)
	return err
}

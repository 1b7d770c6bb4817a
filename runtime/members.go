package runtime

func (r *Runtime) defineMemberFunctions() {}

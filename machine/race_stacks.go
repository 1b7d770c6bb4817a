package machine

// A report shows the backtrace of the earlier access too, so the detector has to remember one for every access.

// A stackID stands for a backtrace. 0 is the empty one.
type stackID uint32

type stackNode struct {
	callers stackID
	pc      uint64
}

// A stackTable keeps backtraces as a tree, so that remembering one for each access costs a number.
type stackTable struct {
	nodes  []stackNode
	ids    map[stackNode]stackID
	recent [1024]stackID
}

func (s *stackTable) init() { s.nodes, s.ids = []stackNode{{}}, map[stackNode]stackID{} }

// callerStack is a frame's note of its callers' backtrace, and of the call that the note is about.
type callerStack struct {
	id       stackID
	born     uint64
	function *Function
}

func (s *stackTable) at(f *Frame) stackID {
	if f.Depth == 0 {
		return 0
	}
	if f.callers.born != f.Born || f.callers.function != f.Fn {
		f.callers = callerStack{s.at(f.Caller), f.Born, f.Fn}
	}
	node := stackNode{f.callers.id, f.PC}
	recent := &s.recent[(node.pc+uint64(node.callers)<<20)*0x9e3779b97f4a7c15>>54]
	if s.nodes[*recent] != node {
		if s.ids[node] == 0 {
			s.ids[node] = stackID(len(s.nodes))
			s.nodes = append(s.nodes, node)
		}
		*recent = s.ids[node]
	}
	return *recent
}

// addresses lists a backtrace, innermost first.
func (s *stackTable) addresses(id stackID) (pcs []uint64) {
	for ; id != 0; id = s.nodes[id].callers {
		pcs = append(pcs, s.nodes[id].pc)
	}
	return pcs
}

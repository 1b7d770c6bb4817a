package libc

// generators are the three that a program seeds itself, so that a seed gives the numbers that it gives on a Mac.
type generators struct {
	minimal  uint32     // rand: Park and Miller's
	additive [31]uint32 // random: each term is the sum of the 3rd and the 31st before it
	rear     int
	linear48 uint64
}

func (g *generators) init() {
	g.minimal, g.linear48 = 1, 0x1234abcd330e
	g.seedAdditive(1)
}

func nextMinimal(seed uint32) uint32 {
	if seed == 0 {
		seed = 123459876
	}
	return uint32(uint64(seed) * 16807 % 0x7fffffff)
}

func rand(c *call) {
	s := stateOf(c.Process)
	s.minimal = nextMinimal(s.minimal)
	c.Return(uint64(s.minimal))
}

func (g *generators) seedAdditive(seed uint32) {
	g.rear = 0
	for i := range g.additive {
		g.additive[i], seed = seed, nextMinimal(seed)
	}
	for range 10 * len(g.additive) {
		g.nextAdditive()
	}
}

func (g *generators) nextAdditive() uint64 {
	front := &g.additive[(g.rear+3)%len(g.additive)]
	*front += g.additive[g.rear]
	g.rear = (g.rear + 1) % len(g.additive)
	return uint64(*front >> 1)
}

func (g *generators) next48() uint64 {
	g.linear48 = (g.linear48*0x5deece66d + 0xb) & (1<<48 - 1)
	return g.linear48
}

func arc4randomBuffer(c *call) {
	for i := range c.Arg(1) {
		c.Poll()
		c.Mem.SetU8(c.Arg(0)+i, uint8(c.Rand.Uint32()))
	}
}

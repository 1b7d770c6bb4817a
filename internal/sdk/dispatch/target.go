package dispatch

func createWithTarget(c *call) {
	createQueue(c)
	made := c.Result()
	retarget(c, stateOf(c).queues[made], queueOrDefaultArg(c, 2))
	c.Return(made)
}

func setTargetQueue(c *call) {
	s, target := stateOf(c), queueOrDefaultArg(c, 1)
	if src := s.sources[c.Arg(0)]; src != nil {
		src.queue = target
		c.StoreStrong(src.object+sourceQueue, target.object)
		src.arm()
	} else if q := queueArg(c, 0); !q.isGlobal && q != s.mainQueue {
		retarget(c, q, target)
	}
}

func retarget(c *call, q, target *queue) {
	for above := target; above != nil; above = above.target {
		if above == q {
			c.NotSimulated("the queue would be its own target, and what GCD then does is undefined")
		}
	}
	old := q.target
	c.Retain(target.object)
	q.target, q.lane.Target = target, target.lane
	if old != nil {
		c.Release(old.object)
	}
}

func getSpecific(c *call) {
	var value uint64
	for q := stateOf(c).currentQueue(); q != nil && value == 0; q = q.target {
		value = q.specific[c.Arg(0)].value
	}
	c.Return(value)
}

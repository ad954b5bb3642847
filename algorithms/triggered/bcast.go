package triggered

import "fabriclab/fabric/portals"

// A broadcast's first portal is the user's buffer.
const userBuffer = 0

// broadcast is what the short and the long form share.
type broadcast struct {
	node
	// done counts all that must precede the host's return, and due is what it must reach.
	done *portals.Counter
	due  int
}

// newBroadcast pushes a message of one segment, and lets the children pull a longer one.
func newBroadcast(n node) collectiveCall {
	b := &broadcast{node: n, done: n.NewCounter("done")}
	var push, pull collectiveCall
	if n.pushes {
		push = newPush(b)
	}
	if n.pulls {
		pull = newPull(b)
	}
	return func(args *arguments) {
		n.Replace(n.first+userBuffer, args.Data, b.done)
		if args.Data.Size() <= n.segment {
			push(args)
		} else {
			pull(args)
		}
		b.done.Wait(b.due)
	}
}

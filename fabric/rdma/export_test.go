package rdma

import "fabriclab/fabric"

// The tests' short forms of Post.

func (e *Endpoint) Write(source fabric.Buffer, to Address) Operation {
	return e.Post(Descriptor{Kind: Write, Source: source, Remote: to})
}

func (e *Endpoint) WriteWord(value int64, to Address) Operation {
	return e.Post(Descriptor{Kind: WriteWord, Value: value, Remote: to})
}

func (e *Endpoint) Read(result fabric.Buffer, from Address) Operation {
	return e.Post(Descriptor{Kind: Read, Result: result, Remote: from})
}

# Each rank passes a buffer to its right-hand neighbour.
#   lab run examples/shift.star -n 8 -p size=64KiB
comm = MPI.COMM_WORLD
rank, size = comm.rank, comm.size
right, left = (rank + 1) % size, (rank - 1) % size

count = max(lab.param("size", 1024) // 8, 1)
outgoing, incoming = lab.full(count, float(rank)), lab.zeros(count)

# Try Send followed by Recv here. That works up to the eager limit and deadlocks
# above it, which `lab explore` finds at any size.
comm.Sendrecv(outgoing, dest=right, recvbuf=incoming, source=left)
print("got", count, "values from rank", int(incoming[0]))

# Allreduce by recursive doubling, written out. Compare it with the built-in one:
#   lab run examples/allreduce.star -n 16
#   lab run allreduce/recursive-doubling -n 16 -p size=1KiB
comm = MPI.COMM_WORLD
rank, size = comm.rank, comm.size
if size & (size - 1):
    fail("this version needs a power of two ranks, not", size)

count = lab.param("size", 1024) // 8
total, theirs = lab.zeros(count), lab.zeros(count)

for iteration in range(lab.param("iterations", 1)):
    total.fill(rank)
    bit = 1
    while bit < size:
        partner = rank ^ bit
        comm.Sendrecv(total, dest=partner, recvbuf=theirs, source=partner)
        total += theirs
        bit *= 2

lab.expect(total, lab.full(count, size * (size - 1) / 2), "the sum")

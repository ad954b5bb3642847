# The midpoint rule for pi, with collectives on objects.
#   lab run examples/pi.star -n 4 -p strips=100000
comm = MPI.COMM_WORLD

strips = comm.bcast(lab.param("strips", 10000) if comm.rank == 0 else None, root=0)

mine = range(comm.rank, strips, comm.size)
part = sum([4 / (1 + pow((i + 0.5) / strips, 2)) for i in mine]) / strips
# A script's own arithmetic takes no simulated time, so say what it would cost.
lab.compute(len(mine) * 2e-9)

pi = comm.reduce(part, op=MPI.SUM, root=0)
if comm.rank == 0:
    print("pi is about %.8f, off by %.1e" % (pi, abs(pi - math.pi)))

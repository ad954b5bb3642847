# Rank 0 counts on the slow rank's message coming last. It does, on this machine,
# but nothing promises that, which `lab explore` shows.
comm = MPI.COMM_WORLD
rank, size = comm.Get_rank(), comm.Get_size()
slow = size - 1
if rank == 0:
    for _ in range(size - 2):
        comm.recv(source=MPI.ANY_SOURCE)
    print("last:", comm.recv(source=slow))
else:
    if rank == slow:
        lab.compute(0.001)
    comm.send(rank, dest=0)

# Everyone sends before receiving. That finishes only while the library buffers
# the messages, which `lab explore` shows.
comm = MPI.COMM_WORLD
rank, size = comm.Get_rank(), comm.Get_size()
comm.send(rank, dest=(rank + 1) % size)
print("got", comm.recv(source=(rank - 1) % size))

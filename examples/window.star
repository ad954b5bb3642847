# MPI's one-sided calls: a histogram on rank 0, to which every rank adds without rank 0's help.
#   lab run examples/window.star -n 6
comm = MPI.COMM_WORLD
BINS = 4

histogram = lab.zeros(BINS if comm.rank == 0 else 0, "int64")
win = MPI.Win.Create(histogram, disp_unit=8, comm=comm)
one = lab.ones(1, "int64")

win.Fence()
for value in range(comm.rank + 1):
    # Accumulates may meet in one bin. Change this to Put, and the lab reports the race.
    win.Accumulate(one, 0, target=value % BINS)
win.Fence()

if comm.rank == 0:
    print(histogram)
win.Free()

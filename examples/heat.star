# Heat spreads along a rod. Each rank owns a piece, and updates its inside while the halos travel.
#   lab run examples/heat.star -n 8 --set progress=nic
rod = MPI.COMM_WORLD.Create_cart([MPI.COMM_WORLD.size], periods=[False])
left, right = rod.Shift(0, 1)  # PROC_NULL past the ends, where the temperature stays 0

cells = lab.param("cells", 16)
old, new = lab.zeros(cells + 2), lab.zeros(cells + 2)
if rod.rank == 0:
    old[cells] = 100

def update(first, past):
    new[first:past] = (old[first - 1:past - 1] + 2 * old[first:past] + old[first + 1:past + 1]) / 4
    lab.compute((past - first) * 5e-8)

for step in range(lab.param("steps", 5)):
    lab.phase("step %d" % step)
    # Slices are views, so these calls use the rod's own memory.
    requests = [
        rod.Irecv(old[:1], left), rod.Irecv(old[-1:], right),
        rod.Isend(old[1:2], left), rod.Isend(old[-2:-1], right),
    ]
    update(2, cells)
    MPI.Request.Waitall(requests)
    update(1, 2)
    update(cells, cells + 1)
    old, new = new, old

print("heat here: %.3f of %.3f" % (old[1:-1].sum(), rod.allreduce(old[1:-1].sum())))

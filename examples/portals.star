# A broadcast down a binary tree that the NICs carry out while the CPUs compute.
#   lab tui examples/portals.star -n 7 --machine redstorm
rank, size = MPI.COMM_WORLD.rank, MPI.COMM_WORLD.size
DATA = 0  # the portal's index

data = lab.arange(8) if rank == 0 else lab.zeros(8, "int64")
arrived, sent = portals.counter("arrived"), portals.counter("sent")
portals.expose(DATA, data, arrived)

# Leave the NIC an order for each child: once the data is here, pass it on.
children = [child for child in (2 * rank + 1, 2 * rank + 2) if child < size]
for child in children:
    portals.put(data, child, DATA, after=(arrived, 1), counter=sent)
if rank == 0:
    arrived.increment()

lab.compute(50e-6)
arrived.wait(1)
sent.wait(len(children))
print(data)

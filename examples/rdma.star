# Rank 0 streams records into a ring of slots in rank 1's memory, with RDMA writes and two flags.
#   lab tui examples/rdma.star -n 2 --machine sr2201 -p slots=2
comm = MPI.COMM_WORLD
SLOTS, RECORDS, WORDS = lab.param("slots", 4), lab.param("records", 10), 128
if comm.size < 2:
    fail("this needs two ranks")

ring = lab.zeros(SLOTS * WORDS)
flag = lab.zeros(1, "int64")  # on rank 1, the records written; on rank 0, the records read
keys = comm.allgather((rdma.register(ring).key, rdma.register(flag).key))
lab.start()  # The clock starts here, once the keys are known.

if comm.rank == 0:
    ring_key, flag_key = keys[1]
    for number in range(RECORDS):
        # Without this wait for a free slot, the lab reports a race.
        rdma.wait(flag, number - SLOTS + 1)
        rdma.write(lab.full(WORDS, float(number)), 1, ring_key, offset=number % SLOTS * WORDS * 8)
        # Writes to one rank land in order, so the flag follows its data.
        rdma.write_word(number + 1, 1, flag_key)
elif comm.rank == 1:
    shown, total = lab.ring("slots", SLOTS), 0
    for number in range(RECORDS):
        slot = number % SLOTS
        rdma.wait(flag, number + 1)
        shown.set(slot, "unread", "record %d" % number)
        total += ring[slot * WORDS:(slot + 1) * WORDS].mean()
        lab.compute(2e-6)
        shown.set(slot, "free")
        rdma.write_word(number + 1, 0, keys[0][1])
    print("the records add up to", total)

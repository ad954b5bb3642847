"""Each function is a mistake on two ranks. A comment gives the kind of finding at its line, and a part of its text."""
import array
import os
import signal
import sys
import threading

from mpi4py import MPI

comm = MPI.COMM_WORLD
rank, other = comm.rank, 1 - comm.rank


def ints(count):
    return array.array("i", [rank] * count)


def deadlock():
    comm.send(comm.recv(source=other), other)  # deadlock: rank 0 in recv


def mismatch():
    comm.bcast(rank, root=rank)  # collective-mismatch: bcast


def in_use():
    data = ints(4)
    request = comm.Isend(data, other)  # buffer-in-use: Isend
    data[0] = 5
    comm.Recv(ints(4), other)
    request.Wait()


def leak():
    comm.isend("lost", other)  # request-leak: isend
    comm.recv(source=other)


def unreceived():
    comm.send("unread", other)  # unreceived-message: rank


def truncation():
    comm.Sendrecv(ints(4), other, 0, ints(2), other)  # truncation: has room for 2


def types():
    comm.Sendrecv(ints(2), other, 0, array.array("d", [0]), other)  # type-mismatch: receives it as float64


def argument():
    comm.send(1, dest=2)  # bad-argument: 's send


def race():
    window, data = MPI.Win.Create(ints(1), comm=comm), ints(1)
    window.Fence()
    window.Put(data, 0)  # rdma-race: Put
    window.Fence()
    window.Free()


def exception():
    return {}[comm.bcast("key")]  # script-error: in exception


def crash():
    os.kill(os.getpid(), signal.SIGSEGV)  # crash: signal


def abort():
    comm.Abort(3)  # crash: Abort


def endless():
    while True: sum(range(99))  # limit: is still computing


def quit_at_once():
    comm.Get_size()  # crash: leaves without MPI_Finalize
    os._exit(0)


def spawn():
    MPI.COMM_SELF.Spawn("worker")  # unsupported: Spawn starts new processes


def send_late():
    sum(number for number in range(3_000_000))
    comm.send(1, rank)


def threads():
    threading.Thread(target=send_late).start()
    comm.recv(source=rank)  # unsupported: from two threads at once


def buffering():
    comm.send(rank, other)  # needs-buffering: send
    comm.recv(source=other)


def order():
    requests = [comm.isend(rank, 0)]
    if rank == 0:
        assert comm.recv() < comm.recv()  # order-dependent: order
    MPI.Request.waitall(requests)


globals()[sys.argv[1]]()

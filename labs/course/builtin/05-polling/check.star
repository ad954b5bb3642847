def attempt(ranks, credits=32, **params):
    return run(ranks=ranks, machine="sparc5", set={"fm_credits": credits}, params=params)

def counts():
    for ranks, items in [(1, 3), (2, 0), (2, 8), (3, 20), (8, 40)]:
        attempt(ranks, items=items)

def bottlenecks():
    for machine in ["sparc5", "ultra1", "pentiumpro"]:
        times = {}
        for part in ["processor", "bus", "copy"]:
            times[part] = run("stream", machine=machine, params={"transport": "fm", "size": 1024, "iterations": 50}, set={"fm_%s_percent" % part: 200}).time_ns
        got = attempt(1, items=0).values("answers")[0].get(machine)
        expect(got == min(times, key=times.get), "the part of %s whose doubled speed helps a stream most" % machine, repr(got),
               "lab measure --layer fm --machine " + machine)

def flood():
    for ranks, items in [(1, 4), (2, 8), (5, 60)]:
        attempt(ranks, credits=1, items=items)

def budget(name, holds, expected, show, hint):
    for ranks, every in [(2, 50), (4, 40)]:
        values = attempt(ranks, items=400, every=every).values(name)
        expect(holds(max(values)), expected, "%s on rank %d" % (show(max(values)), values.index(max(values))), hint)

def prompt():
    budget("delay", lambda seconds: seconds <= 100e-6, "no packet to lie in the host queue for over 100us", lambda seconds: duration(seconds * 1e9),
           "extract now and then between the pieces of work")

def frugal():
    budget("polling", lambda share: share <= 0.02, "empty polls to take at most 2% of the time", lambda share: "%g%%" % (int(share * 1000) / 10),
           "poll less often, and sleep in fm.wait() when there is no work left")

check("results", "Every number is counted once, in its sender's order", counts, weight=4)
check("results", "The three bottlenecks are named", bottlenecks)
check("safety", "A flood finishes with one credit", flood)
check("cost", "No packet waits for over 100 us", prompt)
check("cost", "Empty polls take at most 2% of the time", frugal)

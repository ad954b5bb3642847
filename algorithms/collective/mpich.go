package collective

import "fabriclab/algorithms/pattern"

// mpichRule is MPICH 3.2's choice on a flat communicator: an algorithm, and the calls that get it.
func mpichRule(q question) (name, calls string) {
	short := q.size <= 2048 || q.size/8 < pattern.NewFold(q.ranks).Core
	const shortText, longText = "up to 2KiB, or too few elements to share out", "more than 2KiB"
	switch total := q.size * q.ranks; q.kind {
	case KindBcast:
		if q.size < 12<<10 || q.ranks < 8 {
			return "binomial", "less than 12KiB or fewer than 8 ranks"
		}
		return "scatter-allgather", "12KiB or more on 8 ranks or more"
	case KindReduce, KindAllreduce:
		switch {
		case !short:
			return "rabenseifner", longText
		case q.kind == KindReduce:
			return "binomial", shortText
		}
		return "recursive-doubling", shortText
	case KindAllgather:
		switch {
		case total < 512<<10 && isPowerOfTwo(q.ranks):
			return "recursive-doubling", "less than 512KiB in all on a power of two of ranks"
		case total < 80<<10:
			return "bruck", "less than 80KiB in all"
		}
		return "ring", "80KiB or more in all, and 512KiB on a power of two of ranks"
	case KindAlltoall:
		switch {
		case q.size <= 256 && q.ranks >= 8:
			return "bruck", "blocks up to 256B on 8 ranks or more"
		case q.size <= 32<<10:
			return "linear", "blocks up to 32KiB, though it starts only 32 at a time"
		}
		return "pairwise", "blocks over 32KiB"
	case KindReduceScatter:
		if q.size < 512<<10 {
			return "recursive-halving", "less than 512KiB"
		}
		return "ring", "512KiB or more, as a pairwise exchange of the same cost"
	case KindBarrier:
		return "dissemination", "every call"
	case KindScan:
		return "recursive-doubling", "every call"
	default:
		return "binomial", "every call"
	}
}

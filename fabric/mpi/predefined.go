package mpi

// Predefined reports whether the operator is one of MPI's own, which a NIC can apply without the program.
func (op *Op) Predefined() bool {
	return op.kernels != nil || op == Replace || op == NoOp || op.Name == "MAXLOC" || op.Name == "MINLOC"
}

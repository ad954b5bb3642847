#include "textflag.h"

// func prefetch(from, size uintptr)
TEXT ·prefetch(SB), NOSPLIT, $0-16
	MOVQ from+0(FP), AX
	MOVQ size+8(FP), BX
line:
	PREFETCHT0 (AX)
	ADDQ $64, AX
	SUBQ $64, BX
	JGE  line
	RET

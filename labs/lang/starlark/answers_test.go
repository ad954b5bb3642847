package starlark_test

import (
	"fmt"
	"strings"
	"testing"

	"go.starlark.net/starlark"

	"fabriclab/engine/trace"
	script "fabriclab/labs/lang/starlark"
	"fabriclab/labs/lang/starlark/bind"
	"fabriclab/labs/lang/starlark/dialect"
)

func wantPrinted(t *testing.T, ranks int, text, want string) {
	t.Helper()
	if got := clean(t, execute(t, program(t, ranks, text))).Stdout[0]; got != want+"\n" {
		t.Errorf("%s\nprints %q, want %q", text, got, want)
	}
}

func TestWhatPythonRefusesIsAnErrorThatSaysWhatToWrite(t *testing.T) {
	for line, advice := range map[string]string{
		"math.log(0)": "domain", "math.exp(1000)": "too large", "pow(10.0, 400)": "too large", "math.acos(2)": "domain",
		"sorted([1, math.nan])": "math.isnan", "if a > 0: pass": ".any()", "not a": ".any()", "max(a, a + 1)": ".any()",
		"(a > 0) - (a > 1)": "astype", "a.dot([1])": "3 elements", "lab.array([math.nan]).astype('int32')": "does not fit",
		"(lambda flag: 1 + flag)(True)": "int(flag)", "'{:>8}'.format([1])": "str(x)",
		"a[1:-1, :]": "use Python", "a[:, 0] = 1": "use Python", "a[0, 1:len(a)]": "use Python", "a[..., 0]": "use Python",
		"a[1, 2]": "use Python", "print(a[1:], a[:2] a)": "missing comma",
		"memory += memory": "lab.frombuffer", "memory.sum()": "lab.frombuffer", "memory[0] = 0.5": "lab.frombuffer",
		"memory[:] = [1] * 8": "lab.frombuffer",
	} {
		t.Run(line, func(t *testing.T) {
			const setUp = "a, memory = lab.arange(3), MPI.Win.Allocate(8).tomemory()\n"
			wantFinding(t, program(t, 1, setUp+line), trace.ScriptError, 2, advice)
		})
	}
}

func TestAnAmbiguousTruthStopsTheRankThatAsked(t *testing.T) {
	const text = "c = MPI.COMM_WORLD\nc.barrier()\nif c.rank == 1 and lab.ones(2): pass\nprint('end')"
	result := execute(t, program(t, 3, text))
	if len(result.Findings) != 1 || result.Stdout[0] == "" || result.Stdout[1] != "" || result.Stdout[2] == "" {
		t.Errorf("printed %q, with %+v", result.Stdout, result.Findings)
	}
}

func TestAnAmbiguousTruthAfterTheRunCanBeCaught(t *testing.T) {
	var kept starlark.Value
	keep := script.Options{Finished: func(_ *bind.Rank, globals starlark.StringDict) { kept = globals["a"] }}
	clean(t, execute(t, of(t, 2, keep, "a = lab.ones(2)")))
	var err error
	func() {
		defer dialect.Catch(&err)
		kept.Truth()
	}()
	if err == nil {
		t.Error("no error")
	}
}

func TestEqualityOfBuffersIsAConditionOnTheWhole(t *testing.T) {
	wantPrinted(t, 1, `a, b = lab.array([1, 2]), lab.array([1, 3])
same, differs = a == b, a != b
print(bool(same), bool(differs), not a == a, not a != a, lab.ones(3) == a, [a] == [a.copy()], type(1) == "int")`,
		"False True False True False True True")
}

// The rewriter leaves an operator to the interpreter where a name can only be an int.
func TestANameIsNotTakenForWhatItIsElsewhere(t *testing.T) {
	for _, binding := range []string{
		"def f(x, s): %s\nf(math.nan, b'a')", "def f(x=math.nan, s=b'a'): %s\nf()", "for x, s in [(math.nan, b'a')]: %s",
		"y = math.nan\nx, s = y, b'a'\n%s", "[x, s] = math.nan, b'a'\n%s", "x += math.nan\ns = None or b'a'\n%s",
		"(lambda x, s: %s)(math.nan, b'a')", "len = lambda _: math.nan\nx, s = len(0), b'a'\n%s",
	} {
		wantPrinted(t, 1, "x, s = 0, []\n"+fmt.Sprintf(binding, "print(x > 1, s[0])"), "False 97")
	}
}

func TestTextIsIndexedAsInPythonWhereverItCameFrom(t *testing.T) {
	for source, want := range map[string]string{
		`"é"`: "é", `"\u00e9"`: "é", "chr(233)": "é", `"%-2c" % 233`: "é", `lab.param("name", "")`: "é",
		`b"a"`: "97", "bytes([7])": "7", `lab.ones(1, "int8").tobytes()`: "1",
	} {
		s := program(t, 1, `load("a.star", "text")`+"\nprint(text[0])", "a.star", "text = "+source)
		if strings.Contains(source, "param") {
			s.Params = []string{"name=é"}
		}
		if got := clean(t, execute(t, s)).Stdout[0]; got != want+"\n" {
			t.Errorf("%s[0] is %q", source, got)
		}
	}
}

func TestExpect(t *testing.T) {
	for _, arguments := range []string{
		"1.0, math.inf, 'x', 1e-9", "-math.inf, math.inf, 'x', 1e-9", "[1.0], lab.array([math.inf]), 'x', 1",
		"math.nan, 1.0, 'x', 1e-9", "1.0, math.nan", "complex(1, 1), complex(math.inf, 1), 'x', 1e-9",
		"9007199254740993, 9007199254740992.0", "lab.ones(2), 1", "{1: [2.0]}, {1: [2.1]}, 'x', 1e-9",
	} {
		wantFinding(t, program(t, 1, "lab.expect("+arguments+")"), trace.WrongResult, 1, "should be")
	}
	for _, arguments := range []string{
		"math.inf, math.inf, 'x', 1e-9", "[math.nan], lab.array([math.nan])", "{1: 0.1 + 0.2}, {1: 0.3}, 'x', 1e-9",
	} {
		clean(t, execute(t, program(t, 1, "lab.expect("+arguments+")")))
	}
}

func TestBufferArgumentsThatMpi4pyRefuses(t *testing.T) {
	for line, text := range map[string]string{
		"c.Send(None, 0)": "None", "c.Bcast(None)": "None", "c.Irecv([None, 0])": "None", "c.Allreduce(None, None)": "None",
		"c.Sendrecv(a, 0)": "None", "c.Allgatherv(a, None)": "None", "c.Allgatherv(a, [a, (1, 1, 1)])": "as a list",
	} {
		t.Run(line, func(t *testing.T) {
			wantFinding(t, program(t, 1, "c, a = MPI.COMM_WORLD, lab.zeros(1)\n"+line), trace.BadArgument, 2, text)
		})
	}
}

func TestAnObjectTooLargeForItsReceive(t *testing.T) {
	const send = "c = MPI.COMM_WORLD\nsent = c.isend([0.25 * i for i in range(4000)], 0)\n"
	for _, receive := range []string{
		"c.irecv().wait()", "c.irecv().Wait()", "c.irecv(100).wait()", "c.recv(lab.zeros(100))",
		"MPI.Request.waitall([sent, c.irecv()])", "MPI.Request.waitany([MPI.REQUEST_NULL, c.irecv()])",
		"MPI.Request.waitsome([MPI.REQUEST_NULL, c.irecv()])", "c.sendrecv(1, MPI.PROC_NULL, recvbuf=100)",
	} {
		wantFinding(t, program(t, 1, send+receive), trace.Truncation, 3, "give room")
	}
}

func TestAComplexZeroDividesWithoutItsSign(t *testing.T) {
	const text = `lab.expect((lab.array([complex(-1, 1)]) / -lab.zeros(1, "complex128"))[0], complex(-math.inf, math.inf))`
	clean(t, execute(t, program(t, 1, text)))
}

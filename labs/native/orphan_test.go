package native_test

import (
	"io"
	"os"
	"os/exec"
	"path/filepath"
	"testing"
	"time"

	"fabriclab/fabric/fabrictest"
	"fabriclab/labs/scenario"
)

// Every process of the program holds a named pipe open, so reading it ends only when all have gone.
const lingering = `#include <fcntl.h>
#include <mpi.h>
#include <unistd.h>
int main(int argc, char **argv) {
  int rank, witness = open(argv[1], O_WRONLY);
  MPI_Init(&argc, &argv);
  MPI_Comm_rank(MPI_COMM_WORLD, &rank);
  if (fork() == 0) pause();
  MPI_Barrier(MPI_COMM_WORLD);
  write(witness, "!", 1);
  for (;;) {}
}`

func TestNoProcessOutlivesAKilledLab(t *testing.T) {
	const variable = "LAB_TEST_LINGER_IN"
	if folder := os.Getenv(variable); folder != "" {
		execute(t, plan(t, scenario.Scenario{Program: filepath.Join(folder, "linger.c"), Ranks: 3, Args: []string{filepath.Join(folder, "witness")}}))
		return
	}
	folder := t.TempDir()
	plan(t, scenario.Scenario{Program: write(t, folder, "linger.c", lingering)})
	command(t, fabrictest.Tool(t, "mkfifo"), filepath.Join(folder, "witness"))
	lab := exec.Command(os.Args[0], "-test.run", t.Name())
	lab.Env = append(os.Environ(), variable+"="+folder)
	if err := lab.Start(); err != nil {
		t.Fatal(err)
	}
	witness, err := os.Open(filepath.Join(folder, "witness"))
	if err != nil {
		t.Fatal(err)
	}
	if _, err := witness.Read(make([]byte, 1)); err != nil {
		t.Fatal(err)
	}
	if err := lab.Process.Kill(); err != nil || lab.Wait() == nil {
		t.Fatalf("lab was not killed: %v", err)
	}
	giveUp := time.AfterFunc(time.Minute, func() { panic("a process of the program has outlived lab") })
	defer giveUp.Stop()
	if rest, err := io.ReadAll(witness); err != nil || len(rest) > 0 || witness.Close() != nil {
		t.Fatalf("the ranks went on: %q, %v", rest, err)
	}
}

// Package launcher lets lab stand in for an MPI installation's mpirun.
//
// [Parse] splits a command line that was written for Open MPI's or MPICH's launcher into lab's own flags, the
// settings of the ranks' processes, and the program. [Stream] passes on what the ranks write. [EnterShell] is
// how lab shell hands its flags to each mpirun inside it.
package launcher

import (
	"errors"
	"fmt"
	"os"
	"os/exec"
	"slices"
	"strings"
)

// Command is a launcher's command line.
type Command struct {
	// Flags are lab's own.
	Flags []string
	// Program is followed by its arguments. It is empty if there is none.
	Program []string
	// Ignored are the flags that would have placed the ranks on real hosts.
	Ignored []string
	// Labelled asks for each line's rank before it.
	Labelled, Version bool

	variables [][2]string
	directory string
}

// foreignFlag is a flag of Open MPI or MPICH, which take one dash or two.
type foreignFlag struct {
	names  string
	values int
	apply  func(c *Command, flag string, values []string)
}

var foreignFlags = []foreignFlag{
	{"n np c", 1, func(c *Command, _ string, v []string) { c.Flags = append(c.Flags, "--ranks", v[0]) }},
	{"l prepend-rank tag-output", 0, func(c *Command, _ string, _ []string) { c.Labelled = true }},
	{"V version", 0, func(c *Command, _ string, _ []string) { c.Version = true }},
	{"wdir wd", 1, func(c *Command, _ string, v []string) { c.directory = v[0] }},
	{"env genv", 2, func(c *Command, _ string, v []string) { c.variables = append(c.variables, [2]string(v)) }},
	{"x", 1, func(c *Command, _ string, v []string) {
		// Without a value it passes on a variable, as lab does with all of them.
		if name, value, found := strings.Cut(v[0], "="); found {
			c.variables = append(c.variables, [2]string{name, value})
		}
	}},
	{"N ppn npernode perhost", 1, func(c *Command, _ string, v []string) { c.setRanksPerNode(v[0]) }},
	{"map-by", 1, (*Command).mapBy},
	{"bynode", 0, func(c *Command, flag string, _ []string) { c.mapBy(flag, []string{"node"}) }},
	{"H host hosts f hostfile machinefile rankfile rank-by npersocket", 1,
		func(c *Command, flag string, _ []string) { c.Ignored = append(c.Ignored, flag) }},
	// The rest concern only a real library and real hosts.
	{"oversubscribe nooversubscribe allow-run-as-root use-hwthread-cpus report-bindings display-map " +
		"display-allocation bind-to-core bind-to-none bind-to-socket bycore byslot q quiet v verbose " +
		"envall genvall print-all-exitcodes", 0, nil},
	{"bind-to cpu-set cpus-per-proc prefix launcher bootstrap iface envlist genvlist timeout", 1, nil},
	{"mca gmca prtemca pmixmca", 2, nil},
}

func (c *Command) setRanksPerNode(count string) {
	c.Flags = append(c.Flags, "--set", "ranks_per_node="+count)
}

// mapBy follows the two policies that concern whole nodes. The others fill a node first, as lab does.
func (c *Command) mapBy(_ string, values []string) {
	switch policy := strings.Split(strings.ToLower(values[0]), ":"); {
	case policy[0] == "node":
		c.Flags = append(c.Flags, "--placement", "cyclic")
	case policy[0] == "ppr" && len(policy) > 2 && policy[2] == "node":
		c.setRanksPerNode(policy[1])
	}
}

// Parse reads the words after mpirun. takesValue tells whether one of lab's own flags is followed by a value.
func Parse(words []string, takesValue func(flag string) bool) (*Command, error) {
	c := new(Command)
	for len(words) > 0 && strings.HasPrefix(words[0], "-") {
		word := words[0]
		words = words[1:]
		if word == "--" {
			break
		}
		flag, value, joined := strings.Cut(word, "=")
		index := slices.IndexFunc(foreignFlags, func(f foreignFlag) bool {
			return slices.Contains(strings.Fields(f.names), strings.TrimLeft(flag, "-"))
		})
		if index < 0 {
			c.Flags = append(c.Flags, word)
			if !joined && takesValue(flag) && len(words) > 0 {
				c.Flags, words = append(c.Flags, words[0]), words[1:]
			}
			continue
		}
		foreign := foreignFlags[index]
		if joined && foreign.values == 0 {
			return nil, fmt.Errorf("%s takes no value", flag)
		}
		if joined {
			words = append([]string{value}, words...)
		}
		if foreign.values == 2 && len(words) > 0 && strings.Contains(words[0], "=") {
			words = append(strings.SplitN(words[0], "=", 2), words[1:]...)
		}
		if len(words) < foreign.values {
			return nil, fmt.Errorf("%s needs a value", flag)
		}
		if foreign.apply != nil {
			foreign.apply(c, flag, words[:foreign.values])
		}
		words = words[foreign.values:]
	}
	if slices.Contains(words, ":") {
		return nil, errors.New("lab runs one program on all ranks, and not several joined by a colon; " +
			"let one program branch on its rank")
	}
	c.Program = words
	return c, nil
}

// Enter gives this process, and so the ranks, the command's variables and working directory.
func (c *Command) Enter() error {
	for _, variable := range c.variables {
		if err := os.Setenv(variable[0], variable[1]); err != nil {
			return fmt.Errorf("cannot set the variable %q: %w", variable[0], err)
		}
	}
	if c.directory == "" {
		return nil
	}
	return os.Chdir(c.directory)
}

// Find returns a program's name as a scenario takes it. Like mpirun, it looks in the working directory and
// on the PATH, so a file hides a built-in program of its name.
func Find(name string) string {
	if strings.Contains(name, "/") {
		return name
	}
	if _, err := exec.LookPath("./" + name); err == nil {
		return "./" + name
	}
	if path, err := exec.LookPath(name); err == nil {
		return path
	}
	return name
}

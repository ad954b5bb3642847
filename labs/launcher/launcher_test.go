package launcher

import (
	"reflect"
	"slices"
	"strings"
	"testing"
)

func TestOtherLaunchersFlags(t *testing.T) {
	for line, want := range map[string]Command{
		"-np 4 app -np 5":               {Flags: []string{"--ranks", "4"}, Program: []string{"app", "-np", "5"}},
		"--n=2 --seed 3 -- -a":          {Flags: []string{"--ranks", "2", "--seed", "3"}, Program: []string{"-a"}},
		"--mca btl ^x --bind-to none a": {Program: []string{"a"}},
		"--map-by ppr:4:node:pe=2 a":    {Flags: []string{"--set", "ranks_per_node=4"}, Program: []string{"a"}},
		"--map-by node:OVERSUBSCRIBE a": {Flags: []string{"--placement", "cyclic"}, Program: []string{"a"}},
		"--map-by :OVERSUBSCRIBE -f h":  {Ignored: []string{"-f"}, Program: []string{}},
		"-genv A=1=2 -env B 3 -x C -x D=4 a": {
			variables: [][2]string{{"A", "1=2"}, {"B", "3"}, {"D", "4"}}, Program: []string{"a"},
		},
	} {
		got, err := Parse(strings.Fields(line), func(flag string) bool { return flag == "--seed" })
		if err != nil || !reflect.DeepEqual(*got, want) {
			t.Errorf("%s gives %+v, %v", line, got, err)
		}
	}
	for _, line := range []string{"-np", "--mca btl", "--tag-output=true app", "-n 1 a : -n 1 b"} {
		if _, err := Parse(strings.Fields(line), nil); err == nil {
			t.Errorf("%s is taken", line)
		}
	}
}

func TestALabelledLineIsOneRanks(t *testing.T) {
	for labelled, want := range map[bool]string{false: "ab\ncd\n", true: "[0] ab\n[0] c\n[1] d\n"} {
		var text strings.Builder
		s := Stream{To: &text, Labelled: labelled}
		s.Write(0, "a")
		s.Write(1, "")
		s.Write(0, "b\nc")
		s.Write(1, "d\n")
		if text.String() != want {
			t.Errorf("got %q, want %q", text.String(), want)
		}
	}
}

func FuzzTheProgramIsTheEndOfTheLine(f *testing.F) {
	f.Add("-np 4 --map-by ppr:2:node -genv A=1 -x B=2 --mca a b --seed 3 -- ./a.out -n 2")
	f.Fuzz(func(t *testing.T, line string) {
		words := strings.Fields(line)
		c, err := Parse(slices.Clone(words), func(flag string) bool { return flag == "--seed" })
		if err == nil && (len(c.Program) > len(words) || !slices.Equal(c.Program, words[len(words)-len(c.Program):])) {
			t.Errorf("the program is %q", c.Program)
		}
	})
}

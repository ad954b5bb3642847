package scenario

import (
	"reflect"
	"slices"
	"strings"
	"testing"
)

func TestEveryOptionIsInTheTableAndJSONHoldsWhatAURLHolds(t *testing.T) {
	var s Scenario
	apart := []string{"Program", "Args", "Limits", "Loaded", "MachineText", "Texts", "Stdin"}
	for member, value := range reflect.ValueOf(&s).Elem().Fields() {
		if slices.Contains(apart, member.Name) {
			continue
		}
		i := slices.IndexFunc(Fields, func(f Field) bool { return f.In(&s) == value.Addr().Interface() })
		if i < 0 {
			t.Errorf("%s has no entry in Fields", member.Name)
		} else if (Fields[i].Key == "") != (member.Tag.Get("json") == "-") {
			t.Errorf("%s is in only one of the URL and the JSON", member.Name)
		}
	}
}

func TestOnlyTheCommandLineReachesTheCompiler(t *testing.T) {
	commandLine := Scenario{Program: "a.c", CFlags: "-O2", Sources: []string{"b.c"}}
	for program, want := range map[string]Scenario{"a.c": commandLine, "pingpong": {Program: "pingpong"}} {
		got, err := ParseAddress("program="+program+"&cflags=-DX&source=x.c&=-DY", commandLine)
		if err != nil || !reflect.DeepEqual(got, want) {
			t.Errorf("%s gives %+v, %v", program, got, err)
		}
	}
}

func TestAllowSaysWhyItCannotPassAnUnsupportedCall(t *testing.T) {
	_, err := Scenario{Allow: []string{"unsupported"}}.AllowedKinds()
	if err == nil || !strings.Contains(err.Error(), "cannot run past unsupported") {
		t.Errorf("got %v", err)
	}
}

func FuzzAddressesSurviveBeingWritten(f *testing.F) {
	f.Add("program=bcast/auto&n=8&p=size=1KiB&set=noise=25us@1kHz&seed=7&timing-only=true&arg=a+b&arg=")
	f.Fuzz(func(t *testing.T, address string) {
		s, err := ParseAddress(address, Scenario{})
		if err != nil {
			return
		}
		again, err := ParseAddress(s.Address(), Scenario{})
		if err != nil || again.Command("run") != s.Command("run") {
			t.Errorf("%s became %s, %v", s.Command("run"), again.Command("run"), err)
		}
	})
}

func FuzzOrdersSurviveBeingWritten(f *testing.F) {
	f.Add("u-2.1-d5.1")
	f.Add("s7")
	f.Fuzz(func(t *testing.T, id string) {
		order, err := ParseOrder(id)
		if err != nil {
			return
		}
		if again, err := ParseOrder(order.String()); err != nil || again.String() != order.String() {
			t.Errorf("%v became %v, %v", order, again, err)
		}
	})
}

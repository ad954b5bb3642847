package course

import "testing"

func FuzzAHandoutsCommandNamesNoToolOrCompilerFlag(f *testing.F) {
	f.Add(`lab tui run.c --source a.c -n 4 --machine slow.toml --at 'rank 0 kind send' -- 40`)
	f.Add(`lab tui run.py --python "./other" --cflags -O1`)
	f.Add("lab learn debugger")
	f.Fuzz(func(t *testing.T, command string) {
		if look, err := ReadLook(command, "hpc"); err == nil && look.Run.CFlags+look.Run.Python != "" {
			t.Errorf("%+v", look.Run)
		}
	})
}

package input

import (
	"cmp"
	"io"
	"os"
	"strings"
	"testing"
	"testing/iotest"
)

func TestWhatPastingLeavesIsNamed(t *testing.T) {
	for text, want := range map[string]string{
		"a = 1\nb =\u00a0\"x\"\n": "m.toml:2: this line has a non-breaking",
		"```toml\na = 1\n```\n":   "m.toml:1: this line is a Markdown fence",
	} {
		if _, err := Tables("m.toml", text); err == nil || !strings.HasPrefix(err.Error(), want) {
			t.Errorf("got %v, want %s", err, want)
		}
	}
}

func TestEveryLineEndReadsAsLF(t *testing.T) {
	const saved, want = "\ufeffa\r\n\r\nb\r\rc\n\nd\r", "a\n\nb\n\nc\n\nd\n"
	for _, r := range []io.Reader{Decode(strings.NewReader(saved)), iotest.OneByteReader(Decode(strings.NewReader(saved)))} {
		if got, err := io.ReadAll(r); string(got) != want || err != nil {
			t.Errorf("got %q, %v", got, err)
		}
	}
}

func TestAFileThatWasReadIsKnownUnderAnyName(t *testing.T) {
	t.Chdir(t.TempDir())
	for _, name := range []string{"first", "saved", "other"} {
		if err := os.WriteFile(name, nil, 0o600); err != nil {
			t.Fatal(err)
		}
	}
	NoteRead("first")
	if err := cmp.Or(os.Link("saved", "link"), os.Rename("saved", "first")); err != nil {
		t.Fatal(err)
	}
	NoteRead("first")
	for name, want := range map[string]bool{"first": true, "link": true, "other": false} {
		if info, err := os.Stat(name); err != nil || WasRead(info) != want {
			t.Errorf("%s: want %v, %v", name, want, err)
		}
	}
}

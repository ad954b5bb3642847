package machine

import (
	"os"
	"path/filepath"
	"reflect"
	"strings"
	"testing"

	"golang.org/x/text/encoding/unicode"

	"fabriclab/engine"
)

func loadText(t *testing.T, text string) (*Machine, error) {
	t.Helper()
	path := filepath.Join(t.TempDir(), "mine.toml")
	if err := os.WriteFile(path, []byte(text), 0o600); err != nil {
		t.Fatal(err)
	}
	return Load(path)
}

func TestEveryPresetLoadsAndItsFiguresReadBack(t *testing.T) {
	for _, name := range Presets() {
		m, err := Load(name)
		if err != nil {
			t.Fatal(err)
		}
		for _, key := range Keys() {
			shown := m.Get(key.Name)
			if err := m.Set(key.Name, shown); err != nil || m.Get(key.Name) != shown {
				t.Errorf("%s: %s is shown as %s, which reads back as %s, %v", name, key.Name, shown, m.Get(key.Name), err)
			}
		}
	}
}

func TestFilesAsPeopleSaveThem(t *testing.T) {
	const clean = "extends = \"redstorm\"\nlatency = \"1.5us\"\neager_limit = 4096\n"
	want, err := loadText(t, clean)
	if err != nil || want.Latency != 1500*engine.Nanosecond || want.EagerLimit != 4096 || want.Progress != "nic" {
		t.Fatalf("got %+v, %v", want, err)
	}
	utf16, _ := unicode.UTF16(unicode.LittleEndian, unicode.UseBOM).NewEncoder().String(clean)
	for _, text := range []string{
		"\ufeff" + clean, utf16, strings.ReplaceAll(clean, "\n", "\r\n\r\n"), strings.ToUpper(clean),
		"Latency = '1,5 µs'\neager-limit = \"4 KiB\"\nextends = \"RedStorm\"",
	} {
		if got, err := loadText(t, text); err != nil || !reflect.DeepEqual(got, want) {
			t.Errorf("%q: %+v, %v", text, got, err)
		}
	}
}

func TestMistakesNameTheirLine(t *testing.T) {
	for text, want := range map[string]string{
		"\nlatency = 5":                             "mine.toml:2: latency: \"5\" needs a unit",
		"gap = \"1us\"\nGAP = \"2us\"":              "mine.toml:2: gap is already set on line 1",
		"L = \"1us\"":                               "L is latency",
		"extends = \"redstrom\"":                    "mine.toml:1: unknown machine \"redstrom\"; did you mean \"redstorm\"",
		"extends = \"mine.toml\"":                   "is there a cycle?",
		"noise = \"2ms@1kHz\"":                      "would never let the CPU run",
		"packet_size = 0":                           "too small",
		"[[change]]\nat = \"1us\"\nlink = \"0:up\"": "mine.toml:1: a change has the keys",
	} {
		if _, err := loadText(t, text); err == nil || !strings.Contains(err.Error(), want) {
			t.Errorf("%q: got %v, want %q", text, err, want)
		}
	}
}

func FuzzParse(f *testing.F) {
	f.Add("latency = \"1us\"\n[[change]]\nat = \"1us\"\nnode = 1\nnoise = \"1us@1kHz\"\n")
	f.Add("[link]\nbandwidth = '1GB/s' # slow\n\"a\".b = [1]")
	f.Fuzz(func(t *testing.T, text string) {
		if strings.Contains(strings.ToLower(text), "extends") {
			t.Skip("it would name a file")
		}
		if m, err := Parse("fuzz.toml", text); err == nil && (m.PacketSize < 1 || m.Latency < 0) {
			t.Errorf("%q gives %+v", text, m)
		}
	})
}

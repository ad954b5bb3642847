package class

import (
	"archive/tar"
	"archive/zip"
	"bytes"
	"compress/gzip"
	"fmt"
	"io/fs"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"testing"

	"fabriclab/labs/course/pack"
)

func must[T any](value T, err error) T {
	if err != nil {
		panic(err)
	}
	return value
}

func zipOf(files pack.Files) string {
	var data bytes.Buffer
	archive := zip.NewWriter(&data)
	for _, name := range files.Names() {
		must(must(archive.Create(name)).Write([]byte(files[name])))
	}
	must(0, archive.Close())
	return data.String()
}

func tarOf(headers ...tar.Header) string {
	var data bytes.Buffer
	packed := gzip.NewWriter(&data)
	archive := tar.NewWriter(packed)
	for _, header := range headers {
		must(0, archive.WriteHeader(&header))
		must(archive.Write(make([]byte, header.Size)))
	}
	must(0, archive.Close())
	must(0, packed.Close())
	return data.String()
}

func lay(t *testing.T, files pack.Files) string {
	dir := t.TempDir()
	for name, text := range files {
		must(0, pack.Replace(filepath.Join(dir, name), text))
	}
	return dir
}

// listing gives a line for each submission: its student, its files and its problems.
func listing(t *testing.T, source string) string {
	c := must(Open(source, ""))
	t.Cleanup(c.Close)
	text := ""
	for _, s := range c.Submissions {
		var files []string
		walk(os.DirFS(s.Dir), func(name string) error {
			files = append(files, name)
			return nil
		})
		text += fmt.Sprintf("%s: %s %q\n", s.Student, strings.Join(files, " "), s.Problems)
	}
	return text
}

func TestEachPlatformsFolderAndZip(t *testing.T) {
	inner := zipOf(pack.Files{`hpc\02-x\x.star`: "", "__MACOSX/._x.star": "", "report.pdf": "", "caf\x82.star": ""})
	for want, files := range map[string]pack.Files{
		`hopper: hw.zip/café.star hw.zip/hpc/02-x/x.star ["handed in late"]
kim 3: x.star []
kim 4:  []
lovelace: my_lib.star x-1.star []
`: {
			"lovelace_1_10_x-1.star": "", "lovelace_1_11_my_lib.star": "", "hopper_LATE_2_12_hw.zip": inner,
			"kim_3_13_x.star": "", "kim_4_text.html": "", "notes.txt": "",
		},
		`Ada Lovelace: x.star []
Grace Hopper: x.star []
`: {
			"Ada Lovelace_1_assignsubmission_file_/x.star":                "",
			"Ada Lovelace_1_assignsubmission_onlinetext_/onlinetext.html": "",
			"Grace Hopper_2_assignsubmission_file_x.star":                 "",
		},
		`alan: alan.tgz/x.c []
lab2-ada: x.star []
`: {"lab2-ada/x.star": "", "lab2-ada/.git/old.zip": "", "alan.tgz": tarOf(tar.Header{Name: "./x.c"})},
	} {
		zips := lay(t, pack.Files{"flat.zip": zipOf(files), "wrapped.zip": zipOf(files.Under("class"))})
		for _, source := range []string{lay(t, files), filepath.Join(zips, "flat.zip"), filepath.Join(zips, "wrapped.zip")} {
			if got := listing(t, source); got != want {
				t.Errorf("%s gives\n%swant\n%s", source, got, want)
			}
		}
	}
}

func TestAnArchiveStaysInItsFolderAndItsLimits(t *testing.T) {
	temporary := t.TempDir()
	many, nested := pack.Files{}, zipOf(pack.Files{"x.star": ""})
	for i := range 40 {
		many[fmt.Sprint(i, ".star")] = strings.Repeat(" ", 2<<20)
	}
	for range 4 {
		nested = zipOf(pack.Files{"again.zip": nested})
	}
	dir := lay(t, pack.Files{
		"broken.zip": "no zip", "large.zip": zipOf(many), "nested.zip": nested, "other.rar": "",
		"climber.zip": zipOf(pack.Files{"../../../up.star": ""}),
		"linker.tgz":  tarOf(tar.Header{Name: "out", Typeflag: tar.TypeSymlink, Linkname: temporary}, tar.Header{Name: "out/x.c"}),
	})
	t.Setenv("TMPDIR", temporary)
	c := must(Open(dir, ""))
	for i, want := range []string{"not a valid zip", "outside itself", "limit of 16MiB", "", "within 3 other", "only zip and tar"} {
		if s := c.Submissions[i]; !strings.Contains(strings.Join(s.Problems, ""), want) {
			t.Errorf("%s has %q, want %q", s.Student, s.Problems, want)
		}
	}
	var written int64
	walk(os.DirFS(temporary), func(name string) error {
		file := filepath.Join(temporary, name)
		info := must(os.Lstat(file))
		written += info.Size()
		within := func(s *Submission) bool { return strings.HasPrefix(file, filepath.Join(s.Dir, s.Student)) }
		if info.Mode()&fs.ModeSymlink != 0 || !slices.ContainsFunc(c.Submissions, within) {
			t.Errorf("%s was written", name)
		}
		return nil
	})
	c.Close()
	if left := must(os.ReadDir(temporary)); written == 0 || written > mostForOne || len(left) > 0 {
		t.Errorf("%d bytes were written, and %v is left", written, left)
	}
}

func TestRostersFindTheirStudents(t *testing.T) {
	for text, s := range map[string]Submission{
		"Student,ID,SIS User ID,SIS Login ID,Section\n    Points Possible,,,,\n\"X, Y\",8,,,A\n\"King, Ada\",7,,,A\n": {
			Name: "lovelaceada", ID: "7",
		},
		"ID,Student,SIS Login ID\n,Points\u00a0Possible,\n8.0,X,\n7.0,Y,\n,Total,\n":     {Name: "z", ID: "7"},
		"Identifier,Full name\nParticipant 8,Ada Lovelace\nParticipant 7,Ada Lovelace\n": {Name: "Ada Lovelace", ID: "7"},
		"Class list\n\nFirst name;Surname\nX;Y\n;\nJosé;de la Peña\n":                    {Name: "delapenajose", ID: "7"},
		"name\temail\nX\tx@example.edu\nAda\tal9@example.edu\n":                          {Name: "al9"},
		"\"identifier\",\"github_username\"\n\"X\",\"x\"\n\"Ada\",\"ada-l\"\n":           {Name: "lab-2-ada-l"},
		"Name,Surname\nAda,King\nAda,Lovelace\n":                                         {Name: "Ada Lovelace"},
		"Name,Surname\nAda King,King\nAda Lovelace,Lovelace\n":                           {Name: "Ada Lovelace"},
		"Vorname;Nachname;E-Mail-Adresse\nX;Y;x@example.edu\nJörg;Groß;jg@example.edu\n": {Name: "jg"},
		"Nom;Prénom\nCurie;Pierre\nCurie;Irène\n":                                        {Name: "Irène Curie"},
		"Nombre,Apellidos\nJosé,Ruiz\nJosé,de la Peña\n":                                 {Name: "delapenajose"},
		"Hopper, Grace\nLovelace, Ada\n":                                                 {Name: "Ada Lovelace"},
	} {
		roster := must(parseRoster(text))
		if owners := roster.Match([]*Submission{&s}); !slices.Equal(owners, []*Submission{nil, &s}) || s.Problems != nil {
			t.Errorf("%q gives %v, %q", text, owners, s.Problems)
		}
	}
}

func TestDoubtfulMatchesAreLeftToTheInstructor(t *testing.T) {
	roster := must(parseRoster("name,login\nKim Lee,kl1\nKim Lee,kl2\nAda,ada\n"))
	all := []*Submission{{Name: "Kim Lee"}, {Name: "old-ada", Student: "old-ada"}, {Name: "ada"}, {Name: "eve"}}
	if owners := roster.Match(all); !slices.Equal(owners, []*Submission{nil, nil, all[2]}) {
		t.Error(owners)
	}
	for i, want := range []string{"fits 2 rows", "the same row", `"old-ada" may be`, "not on the roster"} {
		if !strings.Contains(strings.Join(all[i].Problems, ""), want) {
			t.Errorf("%s has %q, want %q", all[i].Name, all[i].Problems, want)
		}
	}
}

func TestBadRostersNameTheirCause(t *testing.T) {
	for text, want := range map[string]string{
		"":                                  "no student",
		"name\nJos\xe9\n":                   "CSV UTF-8",
		"a;b;c\n":                           "add a header",
		"title\nname,email\nLee, Kim,k@x\n": "roster.csv:3: this row has more cells",
		"name,email\n\"Kim,k@x\n":           "roster.csv:2: extraneous or missing",
		zipOf(pack.Files{"xl": ""}):         "save it as CSV",
		strings.Repeat("kim\n", 20_000):     "more than 10000",
	} {
		_, err := ReadRoster(filepath.Join(lay(t, pack.Files{"roster.csv": text}), "roster.csv"))
		if err == nil || !strings.Contains(err.Error(), want) {
			t.Errorf("got %v, want %s", err, want)
		}
	}
}

func FuzzRoster(f *testing.F) {
	f.Add("Student,ID,SIS Login ID\nPoints Possible,,\n\"King, Ada\",7,ada@example.edu\n")
	f.Fuzz(func(t *testing.T, text string) {
		roster, err := parseRoster(text)
		if err != nil {
			return
		}
		s := &Submission{Name: "lab-ada", ID: "7"}
		if matched := slices.Contains(roster.Match([]*Submission{s}), s); matched == (s.Problems != nil) {
			t.Fatal(matched, s.Problems)
		}
	})
}

func FuzzNamesOfEntries(f *testing.F) {
	f.Add("lovelaceada_LATE_4711_90210_exchange-1.star", false)
	f.Add("Ada Lovelace_4711_assignsubmission_file_", true)
	f.Add("ada.tar.gz", false)
	f.Fuzz(func(t *testing.T, name string, isFolder bool) {
		who, isWork := parseName(name, isFolder)
		if isWork && name != "" && (who.student == "" || who.file == "" || !strings.HasPrefix(name, who.student)) {
			t.Errorf("%+v", who)
		}
	})
}

package grading

import (
	"io/fs"
	"path"
	"regexp"
	"slices"
	"strings"

	"fabriclab/labs/course"
	"fabriclab/labs/course/class"
	"fabriclab/labs/course/pack"
)

var numberedName = regexp.MustCompile(`\d{3}[_ -]|[_ -]\d{3}`)

// namedByPlatform reports whether a learning platform has named the submission. No student could know that name.
func (s submission) namedByPlatform() bool { return s.ID != "" || numberedName.MatchString(s.Name) }

// madeFor returns the student that the course directory around a folder of a submission names.
func madeFor(submission fs.FS, folder string) (student string, found bool) {
	for ; ; folder = path.Dir(folder) {
		if within, err := fs.Sub(submission, folder); err == nil {
			if student, err := course.StudentOf(within, folder); err == nil {
				return student, true
			}
		}
		if folder == "." {
			return "", false
		}
	}
}

// variantNames returns the students whose variants may mark work that says it was made for claimed, and whether that
// claim is beyond doubt. A student can edit the claim, so one that points to a classmate never counts.
func (s submission) variantNames(claimed string) (names []string, sure bool) {
	own := s.Name
	user, _, _ := strings.Cut(claimed, "@")
	switch {
	case slices.Contains(canonicalNames(s.Submission), pack.Canonical(claimed)):
		return []string{claimed}, true
	case s.classmates.named[pack.Canonical(claimed)]:
		return []string{own}, false
	case spells(own, claimed):
		return []string{claimed}, true
	case spells(own, user):
	case s.classmates.anySpells(user):
		return []string{own}, false
	case claimed != "" && !s.namedByPlatform():
		return []string{own}, false // The instructor chose this folder's name, and students were told it.
	}
	return []string{claimed, own}, false
}

func canonicalNames(s *class.Submission) (names []string) {
	for _, name := range append([]string{s.Name}, s.Aliases...) {
		names = append(names, pack.Canonical(name))
	}
	return names
}

// classmates indexes a class's names, so that marking one student does not go through all the others.
type classmates struct {
	named map[string]bool
	// foldersWith lists the submissions' names that have a word.
	foldersWith map[string][]string
}

func indexNames(submissions []*class.Submission) classmates {
	c := classmates{map[string]bool{}, map[string][]string{}}
	for _, s := range submissions {
		for _, name := range canonicalNames(s) {
			c.named[name] = true
		}
		for _, word := range folderWords(s.Name) {
			c.foldersWith[word] = append(c.foldersWith[word], s.Name)
		}
	}
	return c
}

func (c classmates) anySpells(student string) bool {
	return slices.ContainsFunc(spellings(student), func(words []string) bool {
		rarest := slices.MinFunc(words, func(a, b string) int { return len(c.foldersWith[a]) - len(c.foldersWith[b]) })
		return slices.ContainsFunc(c.foldersWith[rarest], func(folder string) bool { return spells(folder, student) })
	})
}

// spells reports whether a folder's name holds a student's.
func spells(folder, student string) bool {
	have := folderWords(folder)
	return slices.ContainsFunc(spellings(student), func(words []string) bool {
		return !slices.ContainsFunc(words, func(word string) bool { return !slices.Contains(have, word) })
	})
}

// spellings lists the ways to write a name: each word of it, or all as one word, as in lovelaceada_12.
func spellings(student string) [][]string {
	words := class.Words(student)
	if len(words) == 0 {
		return nil
	}
	last := len(words) - 1
	return [][]string{words, {strings.Join(words, "")}, {words[last] + strings.Join(words[:last], "")}}
}

func folderWords(folder string) []string {
	user, _, _ := strings.Cut(folder, "@") // A whole class shares the rest of an address.
	return class.Words(user)
}

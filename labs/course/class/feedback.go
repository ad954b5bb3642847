package class

import (
	"io"
	"io/fs"
	"os"
	"path"
	"regexp"
	"strings"

	"fabriclab/internal/input"
)

// feedbackHeadline matches how a student's feedback begins.
var feedbackHeadline = regexp.MustCompile(`^(.+): [\d.]+ of \d+\r?\n`)

// ProgramName matches a file that may hold a student's work.
var ProgramName = regexp.MustCompile(`(?i)\.(star|py|c|cc|cpp|cxx|h|hh|hpp)\b`)

// isFeedback reports whether a folder holds feedback for others, and no work.
func isFeedback(files fs.FS, folder string) (found bool) {
	entries, _ := fs.ReadDir(files, folder) // Grading says why a folder cannot be read.
	for _, entry := range entries {
		name := entry.Name()
		student, isText := strings.CutSuffix(name, ".txt")
		switch {
		case isText && student != folder && entry.Type().IsRegular() && beginsAsFeedback(files, path.Join(folder, name), student):
			found = true
		case !IsClutter(name) && (entry.IsDir() || ProgramName.MatchString(name) || archiveEnding.MatchString(name)):
			return false
		}
	}
	return found
}

// FeedbackIn lists the students whose feedback a folder holds.
func FeedbackIn(dir string) (students []string) {
	entries, _ := os.ReadDir(dir)
	for _, entry := range entries {
		student, isText := strings.CutSuffix(entry.Name(), ".txt")
		if isText && entry.Type().IsRegular() && beginsAsFeedback(os.DirFS(dir), entry.Name(), student) {
			students = append(students, student)
		}
	}
	return students
}

// isEmptyFeedback reports whether a folder is the one that the next feedback is meant for, and holds nothing.
func isEmptyFeedback(folder, next string) bool {
	entries, _ := os.ReadDir(folder)
	this, _ := os.Stat(folder)
	meant, _ := os.Stat(next)
	return len(entries) == 0 && os.SameFile(this, meant)
}

// beginsAsFeedback reads past package input, which would keep the next feedback from replacing the file.
func beginsAsFeedback(files fs.FS, name, student string) bool {
	const longestHeadline = 4096
	file, err := files.Open(name)
	if err != nil {
		return false
	}
	defer func() { _ = file.Close() }()
	text, _ := io.ReadAll(io.LimitReader(file, longestHeadline))
	headline := feedbackHeadline.FindSubmatch(text)
	return headline != nil && string(headline[1]) == input.Visible(student)
}

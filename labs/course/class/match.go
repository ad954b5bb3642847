package class

import (
	"fmt"
	"slices"
	"strings"
	"unicode"

	"golang.org/x/text/unicode/norm"

	"fabriclab/internal/input"
)

// Words splits a name into its letters and digits, in lower case and without accents, as the platforms do.
func Words(name string) []string {
	plain := strings.Map(func(r rune) rune {
		if unicode.Is(unicode.Mn, r) {
			return -1
		}
		return unicode.ToLower(r)
	}, norm.NFD.String(name))
	return strings.FieldsFunc(plain, func(r rune) bool { return !unicode.In(r, unicode.L, unicode.N) })
}

func oneWord(name string) string { return strings.Join(Words(name), "") }

// index finds a roster's rows, by keys from the surest to the least sure.
type index struct{ byID, byName, byPart map[string][]int }

func (r *Roster) index() index {
	x := index{map[string][]int{}, map[string][]int{}, map[string][]int{}}
	for i, row := range r.Rows {
		add := func(table map[string][]int, key string) {
			if rows := table[key]; key != "" && (rows == nil || rows[len(rows)-1] != i) {
				table[key] = append(rows, i)
			}
		}
		for column, cell := range row {
			if r.roles[column] != platformID {
				continue
			}
			// Moodle writes "Participant 4711", in the site's language, and pandas 4711.0.
			if parts := Words(strings.TrimSuffix(cell, ".0")); len(parts) > 0 {
				add(x.byID, strings.TrimLeftFunc(parts[len(parts)-1], unicode.IsLetter))
			}
		}
		for _, name := range r.Names(row) {
			add(x.byName, oneWord(name))
			user, _, isAddress := strings.Cut(name, "@")
			parts := Words(user)
			if isAddress {
				add(x.byPart, strings.Join(parts, ""))
				continue
			}
			// The family name comes first or last, and may have several words.
			const mostWords = 8
			for cut := 1; cut < min(len(parts), mostWords); cut++ {
				add(x.byName, strings.Join(slices.Concat(parts[cut:], parts[:cut]), ""))
			}
		}
	}
	return x
}

// find returns the rows that a submission may belong to, and whether only a part of its name says so.
func (x index) find(s *Submission) (rows []int, byPart bool) {
	for _, rows := range [][]int{x.byID[s.ID], x.byName[oneWord(s.Name)], x.byPart[oneWord(s.Name)]} {
		if rows != nil {
			return rows, false
		}
	}
	// GitHub Classroom puts the assignment's name before the student's.
	parts := Words(s.Name)
	for cut := 1; cut < len(parts); cut++ {
		ending := strings.Join(parts[cut:], "")
		if rows := slices.Concat(x.byName[ending], x.byPart[ending]); len(rows) > 0 {
			return slices.Compact(rows), true
		}
	}
	return nil, false
}

// Match returns each row's submission, or nil. Each submission gets its row's names as aliases, or else a problem.
// The surest matches are made first, and a doubtful one is left to the instructor.
func (r *Roster) Match(submissions []*Submission) []*Submission {
	x, owners := r.index(), make([]*Submission, len(r.Rows))
	type candidate struct {
		*Submission
		rows []int
	}
	var whole, partial []candidate
	for _, s := range submissions {
		if rows, byPart := x.find(s); byPart {
			partial = append(partial, candidate{s, rows})
		} else {
			whole = append(whole, candidate{s, rows})
		}
	}
	for _, c := range slices.Concat(whole, partial) {
		problem := ""
		switch {
		case len(c.rows) == 0:
			problem = "not on the roster"
		case len(c.rows) > 1:
			problem = fmt.Sprintf("fits %d rows of the roster, so it has a row of its own", len(c.rows))
		case owners[c.rows[0]] != nil:
			first := owners[c.rows[0]]
			problem = "fits the same row of the roster as " + input.Quote(first.Student)
			first.Problems = append(first.Problems, input.Quote(c.Student)+" may be this student's too")
		default:
			owners[c.rows[0]] = c.Submission
			c.Aliases = r.Names(r.Rows[c.rows[0]])
			continue
		}
		c.Problems = append(c.Problems, problem)
	}
	return owners
}

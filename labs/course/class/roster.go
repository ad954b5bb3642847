package class

import (
	"encoding/csv"
	"errors"
	"fmt"
	"io"
	"os"
	"regexp"
	"slices"
	"strings"
	"unicode/utf8"

	"fabriclab/internal/input"
)

// Roster is a table of the students, as a learning platform exports it or an instructor types it.
type Roster struct {
	Header []string
	// Rows have as many cells as the header.
	Rows [][]string

	roles []role // of each column
}

// role is what a column says of a student.
type role int

const (
	noRole    role = iota
	fullName       // in either order
	firstName      // these two make a name together
	lastName
	login      // or an address
	platformID // the number in the names of the platform's files
)

// headings holds those that Canvas, Moodle, GitHub Classroom and people use, without their spaces and marks.
var headings = map[string]role{
	"student": fullName, "students": fullName, "name": fullName, "names": fullName,
	"fullname": fullName, "studentname": fullName,
	"firstname": firstName, "first": firstName, "givenname": firstName,
	"lastname": lastName, "last": lastName, "surname": lastName, "familyname": lastName,
	"email": login, "emailaddress": login, "mail": login, "login": login, "username": login, "user": login,
	"netid": login, "sisloginid": login, "sisuserid": login, "idnumber": login, "studentid": login, "sid": login,
	"github": login, "githubusername": login, "rosteridentifier": login,
	"id": platformID, "identifier": platformID,
	// German, French and Spanish.
	"vollstandigername": fullName, "vorname": firstName, "nachname": lastName, "familienname": lastName,
	"emailadresse": login, "matrikelnummer": login, "idnummer": login, "anmeldename": login, "benutzername": login,
	"nom": fullName, "nomcomplet": fullName, "prenom": firstName, "nomdefamille": lastName,
	"courriel": login, "adressedecourriel": login, "numerodidentification": login, "nomdutilisateur": login,
	"nombre": fullName, "nombrecompleto": fullName, "apellido": lastName, "apellidos": lastName,
	"correo": login, "direcciondecorreo": login, "numerodeid": login, "nombredeusuario": login,
	"identifiant": platformID, "identificador": platformID,
}

func roleOf(heading string) role { return headings[oneWord(heading)] }

func (r *Roster) setHeader(header []string) {
	r.Header = header
	for _, heading := range header {
		r.roles = append(r.roles, roleOf(heading))
	}
}

// Column returns the index of a heading in any letter case, or -1.
func (r *Roster) Column(heading string) int {
	return slices.IndexFunc(r.Header, func(own string) bool { return strings.EqualFold(own, heading) })
}

// IsCanvas reports whether the roster is an export of Canvas's gradebook.
func (r *Roster) IsCanvas() bool { return r.Column("Student") >= 0 && r.Column("SIS Login ID") >= 0 }

// Identifies reports whether a column says who a student is.
func (r *Roster) Identifies(column int) bool {
	return r.roles[column] != noRole || slices.Contains([]string{"section", "integrationid"}, oneWord(r.Header[column]))
}

// notStudents are the names of the rows that Canvas adds, and of a spreadsheet's last, each as one word.
var notStudents = []string{"pointspossible", "studenttest", "teststudent", "total", "average"}

// ruleOrFence matches a line that pasted text has around it.
var ruleOrFence = regexp.MustCompile("^[-=~`]{3}")

// ReadRoster reads a CSV file, with commas, semicolons or tabs, or a list with one name on each line.
func ReadRoster(file string) (*Roster, error) {
	text, err := input.ReadFile(file)
	if err != nil {
		return nil, err
	}
	if strings.HasPrefix(text, "PK\x03\x04") {
		return nil, input.Errorf(file, 0, "this is a workbook; save it as CSV")
	}
	if !utf8.ValidString(text) {
		return nil, input.Errorf(file, 0, `this is not UTF-8, so its accents cannot be read; save it as "CSV UTF-8"`)
	}
	r, err := parseRoster(text)
	if located, ok := errors.AsType[*csv.ParseError](err); ok {
		return nil, input.Errorf(file, located.StartLine, "%v", located.Err)
	}
	if err != nil {
		return nil, input.FileError(file, err)
	}
	return r, nil
}

// PeekRoster returns the roster in a file that is about to be replaced, or nil if there is none.
// It reads past package input, which would keep the file from being replaced.
func PeekRoster(name string) *Roster {
	file, err := os.Open(name)
	if err != nil {
		return nil
	}
	defer func() { _ = file.Close() }()
	text, _ := io.ReadAll(io.LimitReader(input.Decode(file), input.MaxFileSize))
	r, _ := parseRoster(string(text))
	return r
}

func parseRoster(text string) (*Roster, error) {
	const mostTitleRows = 20
	lines := strings.SplitAfterN(text, "\n", mostTitleRows+1)
	r := new(Roster)
	var err error
	if at, separator := findHeader(lines[:min(len(lines), mostTitleRows)]); at < 0 {
		err = r.readList(text)
	} else {
		// Blank lines in place of the titles keep the lines' numbers.
		err = r.readTable(strings.Repeat("\n", at)+strings.Join(lines[at:], ""), separator)
	}
	switch {
	case err != nil:
		return nil, err
	case len(r.Rows) == 0:
		return nil, errors.New("it names no student")
	case len(r.Rows) > MostStudents:
		return nil, fmt.Errorf("it names more than %d students", MostStudents)
	}
	return r, nil
}

// findHeader passes over title rows. It returns the line with the most known headings and their separator, or -1.
func findHeader(lines []string) (at int, separator rune) {
	at, most := -1, 0
	for i, line := range lines {
		// A tab comes first, so that a single column may hold "Lovelace, Ada".
		for _, mark := range "\t,;" {
			known := 0
			for cell := range strings.SplitSeq(line, string(mark)) {
				if roleOf(cell) != noRole {
					known++
				}
			}
			if known > most {
				at, separator, most = i, mark, known
			}
		}
	}
	return at, separator
}

func (r *Roster) readList(text string) error {
	r.setHeader([]string{"student"})
	for line := range strings.Lines(text) {
		switch {
		case len(r.Rows) > MostStudents:
			return nil
		case strings.ContainsAny(line, ";\t") || strings.Count(line, ",") > 1:
			return errors.New("no column is headed name, email, username or ID; add a header")
		case !strings.HasPrefix(line, "#"):
			r.add([]string{strings.Trim(line, "\" \n")})
		}
	}
	return nil
}

func (r *Roster) readTable(text string, separator rune) error {
	const mostColumns = 1000
	table := csv.NewReader(strings.NewReader(text))
	table.Comma, table.FieldsPerRecord, table.TrimLeadingSpace = separator, -1, separator != '\t'
	for len(r.Rows) <= MostStudents {
		cells, err := table.Read()
		switch {
		case errors.Is(err, io.EOF):
			return nil
		case err != nil:
			return err
		case len(cells) > mostColumns:
			return fmt.Errorf("it has more than %d columns", mostColumns)
		}
		for i := range cells {
			cells[i] = strings.TrimSpace(cells[i])
		}
		if r.Header == nil {
			r.setHeader(cells)
		} else if len(cells) > len(r.Header) && strings.Join(cells[len(r.Header):], "") != "" {
			line, _ := table.FieldPos(0)
			return &csv.ParseError{StartLine: line, Err: errors.New("this row has more cells than the header; " +
				"put quotes around a name with a comma")}
		} else {
			r.add(cells)
		}
	}
	return nil
}

// add keeps a row if it names somebody.
func (r *Roster) add(cells []string) {
	row := make([]string, len(r.Header))
	copy(row, cells)
	names := r.Names(row)
	if names != nil && !slices.Contains(notStudents, oneWord(names[0])) && !ruleOrFence.MatchString(row[0]) &&
		!slices.Equal(row, r.Header) {
		r.Rows = append(r.Rows, row)
	}
}

// Names lists all that a row calls its student, the full name first.
func (r *Roster) Names(row []string) (names []string) {
	cells := map[role][]string{}
	for i, cell := range row {
		if role := r.roles[i]; role != noRole && cell != "" {
			cells[role] = append(cells[role], cell)
		}
	}
	names = cells[fullName]
	parts := slices.Concat(cells[firstName], cells[lastName])
	if len(parts) == 1 && len(names) == 1 && !strings.Contains(" "+names[0]+" ", " "+parts[0]+" ") {
		// Beside one half of a name, as in "Name, Surname" or "Nom, Prénom", the bare word may be the other half.
		names = []string{strings.Join(slices.Concat(cells[firstName], names, cells[lastName]), " "), names[0]}
	} else if parts != nil {
		names = append(names, strings.Join(parts, " "))
	}
	return append(append(names, cells[login]...), cells[platformID]...)
}

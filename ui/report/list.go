package report

import (
	"slices"
	"strings"

	"fabriclab/algorithms"
	"fabriclab/algorithms/program"
	"fabriclab/fabric/machine"
	"fabriclab/fabric/topology"
	"fabriclab/internal/input"
	"fabriclab/internal/units"
	"fabriclab/labs/lesson"
)

// Listing is everything that is built in.
type Listing struct {
	Lessons    []*lesson.Lesson   `json:"lessons"`
	Programs   []*program.Program `json:"programs"`
	Machines   []MachineListing   `json:"machines"`
	Topologies []topology.Kind    `json:"topologies"`
	Keys       []machine.Key      `json:"machine_keys"`
}

// MachineListing is a preset with all its figures.
type MachineListing struct {
	Name        string            `json:"name"`
	Description string            `json:"description"`
	Settings    map[string]string `json:"settings"`
}

// List gathers the listing.
func List() (Listing, error) {
	listing := Listing{
		Lessons: lesson.All(), Programs: algorithms.Catalog(), Topologies: topology.Kinds, Keys: machine.Keys(),
	}
	for _, name := range machine.Presets() {
		m, err := machine.Load(name)
		if err != nil {
			return listing, err
		}
		listing.Machines = append(listing.Machines, listMachine(m))
	}
	return listing, nil
}

func listMachine(m *machine.Machine) MachineListing {
	settings := map[string]string{}
	for _, key := range machine.Keys() {
		settings[key.Name] = m.Get(key.Name)
	}
	return MachineListing{m.Name, m.Description, settings}
}

func (l Listing) String() string {
	var params []string // of the programs so far in one family
	var programs, machines, shapes [][]string
	for i, p := range l.Programs {
		family, _, _ := strings.Cut(p.Name, "/")
		programs = append(programs, []string{p.Name, p.Summary})
		for _, param := range p.Params {
			if !slices.Contains(params, param.Name) {
				params = append(params, param.Name)
			}
		}
		if i+1 == len(l.Programs) || !strings.HasPrefix(l.Programs[i+1].Name, family+"/") {
			programs, params = append(programs, []string{"", "  -p " + strings.Join(params, ", ")}), nil
		}
	}
	for _, m := range l.Machines {
		machines = append(machines, []string{m.Name, m.Description})
	}
	for _, kind := range l.Topologies {
		shapes = append(shapes, []string{kind.Example, kind.Summary})
	}
	return "Programs\n" + Table("  ", programs) +
		"\nMachines\n" + Table("  ", machines) +
		"\nTopologies\n" + Table("  ", shapes) +
		"\n" + Lessons() + "\n`lab list NAME` gives a program's parameters or a machine's figures.\n"
}

// Describe tells one program's parameters, or the figures of a preset or a machine file.
func (l Listing) Describe(name string) (string, error) {
	if machine.IsPreset(name) || strings.HasSuffix(strings.ToLower(name), ".toml") {
		m, err := machine.Load(name)
		if err != nil {
			return "", err
		}
		var rows [][]string
		for _, key := range l.Keys {
			rows = append(rows, []string{key.Name, m.Get(key.Name), key.Help})
		}
		return input.Visible(m.Name+": "+m.Description) + "\n\nFigures (--set KEY=VALUE)\n" + Table("  ", rows), nil
	}
	p, err := algorithms.Find(name)
	if err != nil {
		return "", input.Unknown("program or machine", name, append(algorithms.Names(), machine.Presets()...))
	}
	var rows [][]string
	for _, param := range p.Params {
		help := param.Help
		if param.Choices != nil {
			help += ": " + strings.Join(param.Choices, ", ")
		}
		rows = append(rows, []string{param.Name, param.Default, help})
	}
	return p.Name + ": " + p.Summary + "; " + units.Count(p.Ranks, "rank") + " by default\n" +
		"\nParameters (-p NAME=VALUE)\n" + Table("  ", rows), nil
}

package machine

import (
	"slices"

	"fabriclab/engine"
	"fabriclab/engine/input"
	"fabriclab/engine/units"
)

// Change is a [[change]] table: from a time on, a link has another bandwidth or a node other noise.
type Change struct {
	At        engine.Time
	Link      string // "" in a change of noise
	Bandwidth engine.Pace
	Node      int
	Noise     Noise
	// File and Line locate an error that shows only once the topology is built.
	File string
	Line int
}

func (m *Machine) addChange(file string, table input.Table) error {
	change := Change{File: file, Line: table.Line}
	var given []string
	for _, setting := range table.Settings {
		var err error
		switch setting.Key {
		case "at":
			change.At, err = units.ParseTime(setting.Value)
		case "link":
			change.Link = setting.Value
		case "bandwidth":
			change.Bandwidth, err = units.ParseBytePace(setting.Value)
		case "node":
			change.Node, err = units.ParseCount(setting.Value)
		case "noise":
			change.Noise, err = ParseNoise(setting.Value)
		default:
			err = input.Unknown("key of a change", setting.Key, []string{"at", "link", "bandwidth", "node", "noise"})
		}
		if err != nil {
			return input.Errorf(file, setting.Line, "%v", err)
		}
		given = append(given, setting.Key)
	}
	slices.Sort(given)
	ofLink := slices.Equal(given, []string{"at", "bandwidth", "link"}) && change.Link != ""
	if !ofLink && !slices.Equal(given, []string{"at", "node", "noise"}) {
		return input.Errorf(file, table.Line, "a change has the keys at, link and bandwidth, or at, node and noise")
	}
	later := slices.IndexFunc(m.Changes, func(other Change) bool { return other.At > change.At })
	if later < 0 {
		later = len(m.Changes)
	}
	m.Changes = slices.Insert(m.Changes, later, change)
	return nil
}

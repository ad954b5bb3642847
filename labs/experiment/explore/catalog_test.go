package explore

import (
	"testing"

	"fabriclab/algorithms"
	"fabriclab/labs/scenario"
)

// A search begins with the usual run, so this also runs each program at its defaults.
func TestNoBuiltInProgramGetsAFinding(t *testing.T) {
	for _, name := range algorithms.Names() {
		t.Run(name, func(t *testing.T) {
			result, _ := printed(t, scenario.Scenario{Program: name}, 6)
			if result.Status != scenario.OK || result.Coverage.Diverged || result.Verified != nil && !*result.Verified {
				t.Errorf("%+v, %+v", result.Findings, result.Coverage)
			}
		})
	}
}

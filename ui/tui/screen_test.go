package tui

import (
	"fmt"
	"regexp"
	"strings"
	"testing"

	"github.com/charmbracelet/x/ansi"

	"fabriclab/labs/scenario"
	"fabriclab/ui/tui/canvas"
)

// small opens a finished run at 80x24, and carries out some commands.
func small(t *testing.T, s scenario.Scenario, commands ...string) offline {
	o := openOffline(t, s, 80, 24)
	o.session.FollowEvents(true)
	o.finish()
	o.run(commands...)
	return o
}

func (o offline) run(commands ...string) {
	for _, line := range commands {
		o.session.command(line)
		o.settle()
	}
}

func (o offline) matches(t *testing.T, patterns ...string) {
	t.Helper()
	screen := ansi.Strip(o.View())
	for _, pattern := range patterns {
		if !regexp.MustCompile(pattern).MatchString(screen) {
			t.Errorf("no %s in\n%s", pattern, screen)
		}
	}
}

func TestTheTimelineHasBarsInColourAndLettersWithout(t *testing.T) {
	o := small(t, scenario.Scenario{Program: "bcast/binomial", Ranks: 8, Params: []string{"size=4096"}}, "goto end")
	o.matches(t, `▀cpu▄nic`, `0✓ +▀+▄+→4.*→2.*→1`, `4✓ +·.*→6.*→5`, `▇ overhead`)
	if strings.Contains(o.View(), "oo") {
		t.Error("there are letters beside the colours")
	}
	o.theme, _ = canvas.NewTheme("mono")
	o.matches(t, `0✓ +oo`, `→4`, `o overhead`)
}

func TestAnArrowJoinsThePresentMessagesRanks(t *testing.T) {
	o := small(t, scenario.Scenario{Program: "pingpong", Ranks: 3, Params: []string{"peer=2"}}, "break send", "continue")
	o.matches(t, `▸0. .*●.*\n.* 1. +│.*\n.* 2. .*╰─+►`)
}

func TestPanesFollowTheNarrationUntilARankIsPinned(t *testing.T) {
	o := small(t, scenario.Scenario{Program: "barrier/tree", Ranks: 4})
	seen := map[int]bool{}
	for !o.session.look().AtEnd() {
		o.run("step")
		events := o.session.look().View.Events
		rank := int(events[len(events)-1].Rank)
		seen[rank] = true
		o.matches(t, fmt.Sprintf("▸%d", rank))
	}
	o.run("rank 2", "back 7", "back 9")
	o.matches(t, "▸2")
	if len(seen) != 4 {
		t.Errorf("only ranks %v were followed", seen)
	}
}

func TestTheClockEndsAtTheTotal(t *testing.T) {
	o := small(t, scenario.Scenario{Program: "pingpong", Params: []string{"transport=rotating"}}, "goto end")
	header := regexp.MustCompile(`✓ (\S+) = set-up \+ \S+ *\n step \S+ at (\S+)`).FindStringSubmatch(ansi.Strip(o.View()))
	if header == nil || header[1] != header[2] {
		t.Errorf("%q in\n%s", header, o.View())
	}
}

func TestMechanismsFitASmallScreen(t *testing.T) {
	fm := small(t, scenario.Scenario{Program: "stream", Machine: "sparc5", Params: []string{"transport=fm"}}, "goto 100")
	fm.screen.key("4")
	fm.matches(t, `(?s)credits.*host write.*send queue.*receive queue.*host queue.*handler`)
	small(t, scenario.Scenario{Program: "bcast/binomial", Topology: "fattree:4"}, "goto end").
		matches(t, `(?s)(□.*){20}(✓.*){16}`)
	ring := scenario.Scenario{Program: "fft/binary-exchange", Ranks: 4, Params: []string{"transport=rotating"}}
	small(t, ring, "goto end").matches(t, `╰─.*compute.*overhead.*copying.*polling.*╯`)
}

func TestAHandoutsEscapesAreResolved(t *testing.T) {
	screen := canvas.New(7, 1)
	screen.All().Lines(markdown(`&#8594; &lt; \*`).lines(20))
	if drawn := screen.Render(new(canvas.Theme)); drawn != "→ < *  " {
		t.Errorf("%q", drawn)
	}
}

package tui

import (
	"fmt"

	"fabriclab/labs/debugger"
	"fabriclab/labs/lesson"
	"fabriclab/labs/scenario"
	"fabriclab/ui/tui/canvas"
)

const homeHelp = `↓ ↑  j k    choose
tab  1-3    go to another list
enter       start a lesson, fill in a program's form, or check a lab
/           search the programs
PgDn PgUp   scroll the text on the right
z           give it the whole screen
esc         back to the run that is open
q           quit

In the course:
e           edit the lab's file in $VISUAL or $EDITOR
d           debug the check that failed
t           take the next hint
w           open a run or the lesson that the handout names
a           answer the questions of Predict and Measure
v           view the handout on the whole screen
X           reset the lab; your work is kept in a backup`

// homeList is one of the home screen's lists.
type homeList interface {
	title() string
	items() []canvas.Line
	// detail says more of an item, under a title.
	detail(item, width int) (string, []canvas.Line)
	key(key string, item int)
	hints() []hint
}

// home offers the lessons, every program, and the course.
type home struct {
	*app
	lists    []homeList
	programs *programList
	course   *courseList
	chosen   []int
	tops     []int
	focus    int
	scroll   canvas.Scroll
	form     *form
	// left is the run that the user came from, if any.
	left    screen
	opening bool
	// reading gives the text on the right the whole screen.
	reading bool
}

func newHome(a *app) *home {
	h := &home{app: a}
	h.programs, h.course = &programList{home: h}, &courseList{home: h}
	h.lists = []homeList{lessonList{h}, h.programs, h.course}
	h.chosen, h.tops = make([]int, len(h.lists)), make([]int, len(h.lists))
	h.refresh()
	if h.course.labs != nil {
		h.choose(len(h.lists)-1, h.course.upNext())
	}
	return h
}

func (h *home) refresh() {
	h.programs.refresh()
	h.course.refresh()
}

func (h *home) help() string { return homeHelp }

func (h *home) hints() []hint {
	if h.form != nil {
		return h.form.hints()
	}
	if h.reading {
		return append(
			[]hint{{"↑↓", "scroll", "down"}, {"space", "page", " "}, {"esc", "lists", "esc"}},
			h.lists[h.focus].hints()...)
	}
	hints := append(h.lists[h.focus].hints(), hint{"↑↓", "choose", "down"}, hint{"tab", "list", "tab"},
		hint{"q", "quit", "q"}, hint{"/", "search", "/"})
	if h.left != nil {
		hints = append(hints, hint{"esc", "back to the run", "esc"})
	}
	return hints
}

func (h *home) choose(list, item int) {
	h.focus, h.scroll, h.form, h.reading = list, canvas.Scroll{}, nil, false
	h.chosen[h.focus] = max(min(item, len(h.lists[h.focus].items())-1), 0)
}

func (h *home) turnTo(list int) {
	list = (list + len(h.lists)) % len(h.lists)
	h.choose(list, h.chosen[list])
}

func (h *home) key(key string) {
	item, items := h.chosen[h.focus], len(h.lists[h.focus].items())
	if key == " " {
		key = "pgdown"
	}
	if h.reading && h.scroll.Key(key) {
		return
	}
	switch key {
	case "q":
		h.quit()
	case "z":
		h.reading = !h.reading
	case "down":
		if item+1 >= items && h.focus+1 < len(h.lists) {
			h.choose(h.focus+1, 0)
		} else {
			h.choose(h.focus, item+1)
		}
	case "up":
		if item == 0 && h.focus > 0 {
			h.choose(h.focus-1, len(h.lists[h.focus-1].items()))
		} else {
			h.choose(h.focus, item-1)
		}
	case "home":
		h.choose(h.focus, 0)
	case "end":
		h.choose(h.focus, items)
	case "tab", "right":
		h.turnTo(h.focus + 1)
	case "shift+tab", "left":
		h.turnTo(h.focus - 1)
	case "1", "2", "3":
		h.turnTo(int(key[0] - '1'))
	case "pgup", "pgdown":
		h.scroll.Key(key)
	case "/":
		h.programs.search()
	case "esc":
		if h.reading {
			h.reading = false
		} else if h.programs.filter != "" {
			h.programs.narrow("")
		} else if h.left != nil {
			h.screen = h.left
		}
	default:
		if item < items {
			h.lists[h.focus].key(key, item)
		}
	}
}

func (h *home) open(s scenario.Scenario) {
	h.begin(s.Program, func() (*lesson.Player, error) {
		d, err := debugger.Open(s)
		if err != nil {
			return nil, err
		}
		return lesson.NewPlayer(d), nil
	})
}

// begin opens a run or a lesson on another goroutine, since a program may take a while to compile.
func (h *home) begin(name string, open func() (*lesson.Player, error)) {
	if h.opening {
		return
	}
	h.opening = true
	h.say("Opening " + name + "…")
	h.spawn(func() {
		player, err := open()
		h.post(func() {
			h.opening, h.notice = false, nil
			switch old := h.session; {
			case err != nil:
				h.complain(err)
			case old == nil:
				h.start(player)
			case old.player == player:
				h.screen = newRunScreen(h.app)
			default:
				h.spawn(old.close)
				h.start(player)
			}
		})
	})
}

func (h *home) draw(area canvas.Area) {
	drawHeader(area.Row(0), canvas.Styled(canvas.Plain, "A debugger for a supercomputer's network"), nil)
	_, body := area.SplitTop(1)
	lists, detail := body.SplitLeft(min(max(body.W*2/5, 39), 56, body.W/2))
	if h.reading {
		detail = body
	} else {
		h.drawLists(lists)
	}
	if h.form != nil {
		h.form.draw(detail)
		return
	}
	title, lines := h.lists[h.focus].detail(h.chosen[h.focus], min(detail.W-4, 110))
	h.scroll.Draw(drawBox(detail, title, h.reading), lines)
}

func (h *home) drawLists(lists canvas.Area) {
	lessons, rest := lists.SplitTop(len(h.lists[0].items()) + 2)
	// The course's list grows when it has the focus, if it needs to.
	courseRows := min(len(h.course.items())+2, rest.H/2)
	if h.lists[h.focus] == h.course {
		courseRows = min(len(h.course.items())+2, rest.H-3)
	}
	programs, labs := rest.SplitTop(rest.H - courseRows)
	for i, box := range []canvas.Area{lessons, programs, labs} {
		h.drawList(box, i)
	}
}

func (h *home) drawList(box canvas.Area, index int) {
	items, focused := h.lists[index].items(), index == h.focus
	inside := drawBox(box, fmt.Sprint(index+1, " ", h.lists[index].title()), focused && h.form == nil)
	h.chosen[index] = max(min(h.chosen[index], len(items)-1), 0)
	h.tops[index] = canvas.Window(h.tops[index], h.chosen[index], inside.H, len(items))
	for y := range min(inside.H, len(items)) {
		item, row := h.tops[index]+y, box.Sub(1, y+1, box.W-2, 1)
		row.Line(1, 0, items[item])
		chosen := focused && item == h.chosen[index]
		if chosen {
			row.Set(0, 0, '▸', canvas.Plain)
			row.Restyle(canvas.Accent | canvas.Reverse)
		}
		row.OnClick(func() {
			h.choose(index, item)
			if chosen {
				h.key("enter")
			}
		})
	}
	if len(items) > inside.H {
		box.Sub(0, 0, box.W-2, box.H).
			Right(box.H-1, canvas.Line{}.Addf(canvas.Dim, " %d of %d ", h.chosen[index]+1, len(items)))
	}
	box.OnWheel(func(turn int) { h.choose(index, h.chosen[index]+turn) })
}

package scenario

import (
	"fmt"
	"math/rand/v2"
	"strconv"
	"strings"

	"fabriclab/engine/input"
	"fabriclab/fabric"
)

// Order names one legal way for a run to go. The zero value is the way that the timing gives.
// Its ID joins with "-": "u" for no buffering, and then "0" for the first
// outcome of every choice, "rSEED" for random ones, or "N.K" for outcome K at choice N.
type Order struct {
	Unbuffered bool
	// Chosen takes the open choices away from the timing.
	Chosen bool
	// Picks holds the outcomes of the first choices; later ones take their first.
	Picks []int
	// Random, if not 0, seeds every choice.
	Random uint64
}

// maxPicks bounds the choice that an ID may name.
const maxPicks = 1 << 24

// ParseOrder reads an ID.
func ParseOrder(id string) (Order, error) {
	var order Order
	if id == "" {
		return order, nil
	}
	for part := range strings.SplitSeq(strings.ToLower(strings.TrimSpace(id)), "-") {
		at, outcome, _ := strings.Cut(part, ".")
		index, badIndex := strconv.Atoi(at)
		pick, badPick := strconv.Atoi(outcome)
		seed, badSeed := strconv.ParseUint(strings.TrimPrefix(part, "r"), 10, 64)
		switch {
		case part == "u":
			order.Unbuffered = true
		case part == "0":
			order.Chosen = true
		case strings.HasPrefix(part, "r") && badSeed == nil:
			order.Chosen, order.Random = true, seed
		case badIndex == nil && badPick == nil && index >= len(order.Picks) && index < maxPicks:
			order.Chosen, order.Picks = true, append(append(order.Picks, make([]int, index-len(order.Picks))...), pick)
		default:
			return Order{}, fmt.Errorf("--order: %s is not an ID that lab explore gives, such as u or 2.1-5.1", input.Quote(id))
		}
	}
	return order, nil
}

func (o Order) String() string {
	var parts []string
	for index, pick := range o.Picks {
		if pick != 0 {
			parts = append(parts, fmt.Sprint(index, ".", pick))
		}
	}
	if o.Random != 0 {
		parts = []string{fmt.Sprint("r", o.Random)}
	} else if o.Chosen && parts == nil {
		parts = []string{"0"}
	}
	if o.Unbuffered {
		parts = append([]string{"u"}, parts...)
	}
	return strings.Join(parts, "-")
}

// Replay makes an order's choices in one run, and remembers them.
type Replay struct {
	order  Order
	random *rand.Rand
	Made   []Made
}

// Made is a choice with the outcome that it got.
type Made struct {
	fabric.Choice
	Pick int
}

// Replay returns a chooser for one run in this order.
func (o Order) Replay() *Replay { return &Replay{order: o, random: rand.New(rand.NewPCG(o.Random, 2))} }

// Choose implements fabric.Chooser.
func (r *Replay) Choose(choice fabric.Choice) int {
	outcomes, pick := len(choice.Options), 0
	if choice.Late != nil {
		outcomes++
	}
	if r.order.Random != 0 {
		pick = r.random.IntN(outcomes)
	} else if index := len(r.Made); index < len(r.order.Picks) && r.order.Picks[index] < outcomes {
		pick = r.order.Picks[index]
	}
	r.Made = append(r.Made, Made{choice, pick})
	return pick
}

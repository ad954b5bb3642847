package array

import (
	"fmt"
	"math"
	"strconv"
	"strings"

	"fabriclab/fabric"
	"fabriclab/labs/lang/starlark/dialect"
)

// NumPy's default print options.
const (
	lineWidth = 75
	threshold = 1000
	edgeItems = 3
	precision = 8
)

// String is brief, and does not count as reading the elements.
func (a *Array) String() string {
	const shown = 8
	var words []string
	for i := range min(a.length, shown) {
		words = append(words, dialect.Repr(a.load(i)))
	}
	if a.length > shown {
		words = append(words, "...")
	}
	return fmt.Sprintf("%s[%d] [%s]", a.span.Type, a.length, strings.Join(words, " "))
}

// Text implements dialect.Vector, with NumPy's layout.
func (a *Array) Text(repr bool) string {
	open, separator, dtype := "[", "", ""
	if repr {
		open, separator = "array([", ","
		if t := a.span.Type; a.length == 0 || t != TypeOf(a.load(0)) {
			dtype = "dtype=" + t.String() + ")"
		}
	}
	text, column := open, len(open)
	words := a.snapshot().words()
	for i, word := range words {
		if i > 0 {
			if column+1+len(word) > lineWidth-1-len(separator) {
				text, column = strings.TrimRight(text, " ")+"\n"+strings.Repeat(" ", len(open)-1), len(open)-1
			}
			text, column = text+" ", column+1
		}
		if i < len(words)-1 {
			word += separator
		}
		text, column = text+word, column+len(word)
	}
	switch {
	case !repr:
		return text + "]"
	case dtype == "":
		return text + "])"
	case column+len("], ")+len(dtype) > lineWidth:
		return text + "],\n      " + dtype
	}
	return text + "], " + dtype
}

// words returns the elements that are shown, all of one width.
func (a *Array) words() []string {
	var words []string
	var reals, imaginaries []float64
	width, t := 0, a.span.Type
	for i := 0; i < a.length; i++ {
		if a.length > threshold && i == edgeItems {
			i = a.length - edgeItems
		}
		z, _ := dialect.AsComplex(a.load(i))
		words, reals, imaginaries = append(words, a.load(i).String()), append(reals, real(z)), append(imaginaries, imag(z))
		width = max(width, len(words[len(words)-1]))
	}
	if t == fabric.Bool {
		width = len("False")
	}
	if kindOf(t) >= floatKind {
		words, width = floatWords(reals, partType(t), "", ""), 0
	}
	if kindOf(t) == complexKind {
		for i, word := range floatWords(imaginaries, partType(t), "+", "j") {
			words[i] += word
		}
	}
	for i, word := range words {
		words[i] = fmt.Sprintf("%*s", width, word)
	}
	if a.length > threshold {
		words = append(words[:edgeItems:edgeItems], append([]string{"..."}, words[edgeItems:]...)...)
	}
	return words
}

// floatWords lines numbers up on their points.
func floatWords(values []float64, t fabric.Type, plus, unit string) []string {
	least, greatest := math.Inf(1), 0.0
	for _, x := range values {
		if x != 0 && dialect.IsFinite(x) {
			least, greatest = min(least, math.Abs(x)), max(greatest, math.Abs(x))
		}
	}
	verb := byte('f')
	if greatest >= 1e8 || least < 1e-4 || greatest/least > 1e3 {
		verb = 'e'
	}
	type parts struct{ whole, fraction, exponent string }
	split := make([]parts, len(values))
	var before, after, tail int
	for i, x := range values {
		p := &split[i]
		for _, digits := range []int{-1, precision} {
			var mantissa string
			mantissa, p.exponent, _ = strings.Cut(strconv.FormatFloat(x, verb, digits, 8*t.Size()), "e")
			p.whole, p.fraction, _ = strings.Cut(mantissa, ".")
			if len(p.fraction) <= precision {
				break
			}
		}
		p.whole = strings.ToLower(strings.TrimPrefix(p.whole, "+"))
		if p.whole[0] != '-' {
			p.whole = plus + p.whole
		}
		p.fraction = strings.TrimRight(p.fraction, "0")
		if dialect.IsFinite(x) {
			before, after = max(before, len(p.whole)), max(after, len(p.fraction))
			tail = max(tail, len(p.exponent)+min(len(p.exponent), 1))
		}
	}
	for i, p := range split {
		if !dialect.IsFinite(values[i]) {
			before = max(before, len(p.whole)-1-after-tail)
		}
	}
	words := make([]string, len(values))
	for i, p := range split {
		switch missing := after - len(p.fraction); {
		case !dialect.IsFinite(values[i]):
			words[i] = fmt.Sprintf("%*s%s", before+1+after+tail, p.whole, unit)
		case verb == 'e':
			// Each number shows as many of its true digits as the longest needs.
			if missing > 0 {
				mantissa, exponent, _ := strings.Cut(strconv.FormatFloat(math.Abs(values[i]), 'e', after, 64), "e")
				p.whole, p.fraction, p.exponent = p.whole[:len(p.whole)-1]+mantissa[:1], mantissa[2:], exponent
			}
			power := fmt.Sprintf("e%s%0*s", p.exponent[:1], tail-2, p.exponent[1:])
			words[i] = fmt.Sprintf("%*s.%s%s%s", before, p.whole, p.fraction, power, unit)
		default:
			words[i] = fmt.Sprintf("%*s.%s%s%s", before, p.whole, p.fraction, unit, strings.Repeat(" ", missing))
		}
	}
	return words
}

// Package check words the findings of every layer. The checks that the layers share are in the folders below it.
package check

import (
	"fmt"

	"fabriclab/engine/trace"
	"fabriclab/fabric"
)

// Mistake is the finding for a mistake in a rank's present call. The text completes "rank 0's Send ...".
func Mistake(r *fabric.Rank, kind trace.FindingKind, hint, format string, args ...any) trace.Finding {
	message := fmt.Sprintf("rank %d's %s ", r.ID, r.Call()) + fmt.Sprintf(format, args...)
	return trace.Finding{Kind: kind, Message: message, Hint: hint}.At(r.ID, r.Place())
}

// At returns " at ring.c:9", or nothing for a line that is not known.
func At(place *trace.Place) string {
	if place == nil {
		return ""
	}
	return " at " + place.String()
}

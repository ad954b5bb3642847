//go:build race

package grading

func init() { raceDetector = true }

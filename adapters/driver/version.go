package driver

import (
	"regexp"
	"slices"
	"strconv"
)

var numberRun = regexp.MustCompile(`\d+`)

func numbersIn(version string) (numbers []int) {
	for _, digits := range numberRun.FindAllString(version, -1) {
		n, _ := strconv.Atoi(digits) // at worst it saturates
		numbers = append(numbers, n)
	}
	return numbers
}

// Reached is a Field.Same for a version that Google moves forward by itself. The
// wanted one is a floor: "1.30" is reached by "1.30.5-gke.1" and by "1.31.0", and
// an alias such as "latest" by any.
func Reached(want, live string) bool {
	return slices.Compare(numbersIn(live), numbersIn(want)) >= 0
}

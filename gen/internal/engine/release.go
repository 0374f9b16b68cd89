package engine

import (
	"fmt"
	"regexp"
	"slices"
	"strconv"
)

// Release is a minor release of Karmada, such as v1.16, or Next. Patch releases are taken to behave alike.
type Release string

// Next is newer than any release.
const Next Release = "next"

var releasePattern = regexp.MustCompile(`^v(\d{1,4})\.(\d{1,4})(?:\.(?:x|\d+(?:[-+][\w.+-]+)?))?$`)

// ParseRelease reads "next", or a version with or without its patch number.
func ParseRelease(text string) (Release, bool) {
	if text == string(Next) {
		return Next, true
	}
	numbers := numbersOf(text)
	if numbers == nil {
		return "", false
	}
	return Release(fmt.Sprintf("v%d.%d", numbers[0], numbers[1])), true
}

func numbersOf(version string) []int {
	match := releasePattern.FindStringSubmatch(version)
	if match == nil {
		return nil
	}
	// The pattern allows only a few digits.
	major, _ := strconv.Atoi(match[1])
	minor, _ := strconv.Atoi(match[2])
	return []int{major, minor}
}

// Before reports whether a release is older than another. The empty release is older than any.
func (r Release) Before(other Release) bool {
	return r != Next && (other == Next || slices.Compare(numbersOf(string(r)), numbersOf(string(other))) < 0)
}

// Release is the release of Karmada that the version belongs to. It is empty if the version cannot be read.
func (v Versions) Release() Release {
	release, _ := ParseRelease(v.Karmada)
	return release
}

// String names the versions, and how they were run.
func (v Versions) String() string {
	name := fmt.Sprintf("Karmada %s, Kubernetes %s", v.Karmada, v.Kubernetes)
	switch {
	case v.Recorded:
		return fmt.Sprintf("recorded with %s, Kubernetes %s", v.Karmada, v.Kubernetes)
	case v.Live:
		return name + ", live"
	}
	return name
}

package driver_test

import (
	"fmt"
	"slices"
	"testing"

	"github.com/docproof/docproof/gen/internal/driver"
)

// BenchmarkGrowth checks each page at two sizes. The goal is that ten times the size costs about ten times as much, or less.
func BenchmarkGrowth(b *testing.B) {
	// What a process does only once is no part of a page's cost.
	checkPage(b, weightedTutorial+"Now east gets 4 replicas. The `spec.replicas` field defaults to `1`.\n")
	checkPage(b, deploymentOf(1)+podTable(generatedPods(1, ready)))
	for _, page := range slices.Concat(growingProse, growingTables, growingText) {
		for _, n := range []int{page.n, 10 * page.n} {
			b.Run(fmt.Sprintf("%s/%d", page.name, n), func(b *testing.B) {
				options := optionsFor(b, map[string]string{"page.md": page.text(n)})
				options.Keep = driver.KeepFindings
				options.Cache = nil
				for b.Loop() {
					run(b, options)
				}
			})
		}
	}
}

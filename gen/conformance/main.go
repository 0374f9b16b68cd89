// Command conformance checks docproof's own engine against a real control plane. Its arguments are
// folders of pages whose examples are compared beside the random ones.
package main

import (
	"context"
	"errors"
	"flag"
	"fmt"
	"os"
	"os/signal"
	"regexp"
	"slices"
	"strings"
	"syscall"
	"time"

	"github.com/docproof/docproof/gen/conformance/internal/realcluster"
	"github.com/docproof/docproof/gen/internal/engine"
	"github.com/docproof/docproof/gen/internal/engine/live"
	"github.com/docproof/docproof/gen/internal/engine/local"
)

var (
	dir       = flag.String("live", "bin/live", "the `folder` of the control plane's programs")
	seed      = flag.Uint64("seed", 1, "the seed of the random examples")
	shrink    = flag.Int("shrink", 5, "how many of the disagreements to make as small as possible")
	count     = flag.Int("count", 120, "how many random examples to make")
	sequences = flag.Int("sequences", 10, "how many random sequences of commands to make for a plain cluster")
	downloads = flag.Bool("downloads", true, "also compare the examples that the site offers for download")
	only      = flag.String("only", "", "compare only the examples whose names match this `pattern`")
)

func main() {
	local.ServeChild()
	flag.Parse()
	if err := run(); err != nil {
		fmt.Fprintln(os.Stderr, "conformance:", err)
		os.Exit(1)
	}
}

func run() error {
	ctx, stop := signal.NotifyContext(context.Background(), os.Interrupt, syscall.SIGTERM)
	defer stop()
	start, own := time.Now(), local.New()
	allowed, err := readSkipList(skipListFile)
	if err != nil {
		return err
	}
	cases, err := collectCases(ctx, own, allowed)
	if err != nil {
		return err
	}
	plane, err := live.Open(ctx, *dir)
	if err != nil {
		return err
	}
	clusters, err := realcluster.Open(ctx, *dir)
	if err != nil {
		return err
	}
	fmt.Printf("Comparing %d examples with Karmada %s and Kubernetes %s\n", len(cases), plane.Versions().Karmada, plane.Versions().Kubernetes)
	total, err := enginePair{own: own, live: plane, plain: clusters}.compareAll(ctx, cases, *shrink, os.Stdout)
	if err := errors.Join(err, plane.Close()); err != nil {
		return err
	}
	if err := total.write(os.Stdout); err != nil {
		return err
	}
	fmt.Printf("\nIn all %s, with %s of CPU time for the control plane and %s for the plain clusters\n",
		time.Since(start).Round(time.Second), plane.CPUTime().Round(time.Second), clusters.CPUTime().Round(time.Second))
	problems := allowed.check(cases, total.skips, *only == "" && slices.Contains(flag.Args(), "content"))
	problems = append(problems, allowed.checkReplies(total.skippedReplies, total.compared[wholeReplies]+total.compared[partialReplies])...)
	if len(total.disagreements) > 0 {
		problems = append(problems, fmt.Errorf("%d of %d examples disagree:\n%s", len(total.disagreements), len(cases), strings.Join(total.disagreements, "\n")))
	}
	if len(problems) == 0 {
		fmt.Printf("%d examples were compared and agree, and %d were skipped as listed\n", len(cases)-len(total.skips), len(total.skips))
	}
	return errors.Join(problems...)
}

func collectCases(ctx context.Context, own engine.Engine, allowed skipList) ([]testCase, error) {
	wanted, err := regexp.Compile(*only)
	if err != nil {
		return nil, err
	}
	var cases []testCase
	for _, path := range flag.Args() {
		found, err := pageCases(ctx, path, own)
		if err != nil {
			return nil, err
		}
		if cases = append(cases, found...); *downloads {
			if found, err = downloadCases(ctx, path, own); err != nil {
				return nil, err
			}
			cases = append(cases, found...)
		}
	}
	cases = distinct(cases)
	cases = append(cases, randomCases(*seed, max(*count, 0))...)
	cases = append(cases, sequenceCases(*seed, max(*sequences, 0))...)
	cases = allowed.withWitnesses(cases)
	cases = slices.DeleteFunc(cases, func(example testCase) bool { return !wanted.MatchString(example.name) })
	if len(cases) == 0 {
		return nil, errors.New("there is no example to compare")
	}
	return cases, nil
}

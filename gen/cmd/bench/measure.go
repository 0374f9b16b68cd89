package main

import (
	"bytes"
	"cmp"
	"fmt"
	"io/fs"
	"os"
	"os/exec"
	"path/filepath"
	"runtime"
	"slices"
	"time"

	"github.com/yuin/goldmark"
	"github.com/yuin/goldmark/text"
	"golang.org/x/sync/errgroup"
)

type sample struct {
	wall, cpu time.Duration
	megabytes float64
}

func (s sample) ratioTo(other sample) float64 { return s.wall.Seconds() / other.wall.Seconds() }

type contender struct {
	name string
	run  func() (sample, error)
}

func (b bench) command(name, program string, arguments ...string) contender {
	return contender{name, func() (sample, error) {
		var complaints bytes.Buffer
		cmd := exec.Command(program, arguments...)
		cmd.Dir, cmd.Stderr = b.work, &complaints
		start := time.Now()
		// Status 1 only says that the pages have errors.
		if err := cmd.Run(); err != nil && cmd.ProcessState.ExitCode() != 1 {
			return sample{}, fmt.Errorf("%s: %w: %s", name, err, complaints.Bytes())
		}
		state := cmd.ProcessState
		return sample{wall: time.Since(start), cpu: state.UserTime() + state.SystemTime(), megabytes: peakMegabytes(state)}, nil
	}}
}

// measure runs the contenders in turn, so that a busy moment costs them alike. The first round warms the file cache.
func (b bench) measure(contenders ...contender) ([]sample, error) {
	samples := make([][]sample, len(contenders))
	for range b.runs + 1 {
		for i, c := range contenders {
			taken, err := c.run()
			if err != nil {
				return nil, err
			}
			samples[i] = append(samples[i], taken)
		}
	}
	var medians []sample
	for i, taken := range samples {
		taken = taken[1:]
		slices.SortFunc(taken, func(a, b sample) int { return cmp.Compare(a.wall, b.wall) })
		median := taken[len(taken)/2]
		median.megabytes = slices.MaxFunc(taken, func(a, b sample) int { return cmp.Compare(a.megabytes, b.megabytes) }).megabytes
		fmt.Printf("  %-18s %6.3f s", contenders[i].name, median.wall.Seconds())
		if median.cpu > 0 {
			fmt.Printf("  %6.3f s of CPU  %4.0f MB", median.cpu.Seconds(), median.megabytes)
		}
		fmt.Println()
		medians = append(medians, median)
	}
	return medians, nil
}

func eachPage(site string, visit func(path string) error) error {
	return filepath.WalkDir(site, func(path string, _ fs.DirEntry, err error) error {
		if extension := filepath.Ext(path); err != nil || extension != ".md" && extension != ".mdx" {
			return err
		}
		return visit(path)
	})
}

// parseWithGoldmark reads and parses every page on all cores, and does nothing with the result.
func parseWithGoldmark(site string) (sample, error) {
	start, parser := time.Now(), goldmark.DefaultParser()
	var group errgroup.Group
	group.SetLimit(runtime.NumCPU())
	err := eachPage(site, func(path string) error {
		group.Go(func() error {
			source, err := os.ReadFile(path)
			parser.Parse(text.NewReader(source))
			return err
		})
		return nil
	})
	err = cmp.Or(err, group.Wait())
	return sample{wall: time.Since(start)}, err
}

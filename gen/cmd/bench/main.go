// Command bench times docproof beside its yardsticks, and prints the ratios that the manual states.
package main

import (
	"errors"
	"flag"
	"fmt"
	"math"
	"os"
	"path/filepath"
	"runtime"
	"strings"
)

type options struct {
	docproof, kubeconform, hugo string
	specs                       []string
	site, build, keep           string
	copies, runs                int
}

func main() {
	var o options
	flag.StringVar(&o.docproof, "docproof", "bin/docproof", "the `binary` to time")
	flag.StringVar(&o.kubeconform, "kubeconform", "kubeconform", "kubeconform's `binary`")
	flag.StringVar(&o.hugo, "hugo", "", "the `binary` of gen/cmd/bench/barehugo")
	flag.Func("spec", "an OpenAPI 2 `file` to make kubeconform's schemas from (repeatable)", func(path string) error {
		o.specs = append(o.specs, path)
		return nil
	})
	flag.StringVar(&o.site, "site", "", "check this `folder` instead of a generated site")
	flag.IntVar(&o.copies, "copies", 1, "how many times to repeat -site, as versions and translations do")
	flag.StringVar(&o.build, "build", "", "build this `folder` instead of one version of the generated site")
	flag.StringVar(&o.keep, "keep", "", "work in this new `folder` and leave it, to profile on")
	flag.IntVar(&o.runs, "runs", 7, "how many times to run each command")
	flag.Parse()
	if err := run(o); err != nil {
		fmt.Fprintln(os.Stderr, "bench:", err)
		os.Exit(1)
	}
}

func run(o options) (err error) {
	for _, path := range []*string{&o.docproof, &o.kubeconform, &o.hugo, &o.site, &o.build, &o.keep} {
		if *path != "" {
			if *path, err = filepath.Abs(*path); err != nil {
				return err
			}
		}
	}
	work := o.keep
	if work != "" {
		err = os.Mkdir(work, 0o777)
	} else if work, err = os.MkdirTemp("", "docproof-bench"); err == nil {
		defer func() { err = errors.Join(err, os.RemoveAll(work)) }()
	}
	if err != nil {
		return err
	}
	fmt.Printf("%d cores, %s/%s. Each time is the median of %d runs, taken in turn.\n", runtime.NumCPU(), runtime.GOOS, runtime.GOARCH, o.runs)
	b := bench{options: o, work: work}
	for _, compare := range []func() error{b.wholeSite, b.onePage, b.tenCommands, b.growth, b.buildSite, b.previewEdit} {
		if err := compare(); err != nil {
			return err
		}
	}
	return nil
}

type bench struct {
	options
	work string
}

func (b bench) path(parts ...string) string {
	return filepath.Join(append([]string{b.work}, parts...)...)
}

func (b bench) wholeSite() (err error) {
	if b.site == "" {
		err = writeSite(b.path("site"), karmadaShape)
	}
	for i := 0; b.site != "" && i < b.copies && err == nil; i++ {
		err = os.CopyFS(b.path("site", fmt.Sprint("v", i)), os.DirFS(b.site))
	}
	if err != nil {
		return err
	}
	found, err := extractBlocks(b.path("site"), b.path("blocks"))
	if err != nil {
		return err
	}
	if err := writeSchemas(b.path("schemas"), b.specs, found.kinds); err != nil {
		return err
	}
	fmt.Printf("\nA site of %d pages (%.1f MB) with %d manifest blocks, %d of them distinct\n", found.pages, float64(found.bytes)/1e6, found.blocks, found.distinct)
	err = b.writeManifestsOnly()
	if err != nil {
		return err
	}
	times, err := b.measure(
		b.command("docproof check", b.docproof, "check", "site"),
		b.command("kubeconform", b.kubeconform, "-strict", "-summary", "-ignore-missing-schemas",
			"-schema-location", b.path("schemas", "{{.ResourceKind}}{{.KindSuffix}}.json"), "blocks"),
		b.command("check --cache", b.docproof, "check", "site", "--cache", "cache"), // the round that is not timed fills it
		b.within("manifests").command("manifests alone", b.docproof, "check", "site"),
		contender{"goldmark alone", func() (sample, error) { return parseWithGoldmark(b.path("site")) }},
	)
	if err == nil {
		verdict("manifests alone / kubeconform", times[3].ratioTo(times[1]), 1)
		verdict("check / kubeconform", times[0].ratioTo(times[1]), 3)
		verdict("peak memory in MB", times[0].megabytes, 300)
		verdict("second check with a cache / kubeconform", times[2].ratioTo(times[1]), 0.25)
	}
	return err
}

// writeManifestsOnly copies the site into a project that has only the rules on that kubeconform has too.
func (b bench) writeManifestsOnly() error {
	const config = `rules: {"*": "off", syntax: error, unknown-field: error, invalid: error, removed-api: error}`
	err := os.CopyFS(b.path("manifests", "site"), os.DirFS(b.path("site")))
	if err != nil {
		return err
	}
	return os.WriteFile(b.path("manifests", "docproof.yaml"), []byte(config), 0o666)
}

// within runs commands in a folder of the work's.
func (b bench) within(folder string) bench {
	b.work = b.path(folder)
	return b
}

func (b bench) onePage() error {
	if err := os.WriteFile(b.path("page.md"), []byte(pageWithTable), 0o666); err != nil {
		return err
	}
	fmt.Println("\nOne page with a policy and a table")
	times, err := b.measure(b.command("docproof check", b.docproof, "check", "page.md"), b.command("docproof version", b.docproof, "version"))
	if err == nil {
		verdict("check / version", times[0].ratioTo(times[1]), 2)
	}
	return err
}

func (b bench) growth() error {
	small := karmadaShape.oneVersion()
	large := shape{versions: 1, pages: 10 * small.pages, blocks: 10 * small.blocks}
	if err := errors.Join(writeSite(b.path("small"), small), writeSite(b.path("large"), large)); err != nil {
		return err
	}
	fmt.Printf("\nTen times as many pages, all distinct\n")
	times, err := b.measure(
		b.command(fmt.Sprint(large.pages, " pages"), b.docproof, "check", "large"),
		b.command(fmt.Sprint(small.pages, " pages"), b.docproof, "check", "small"))
	if err == nil {
		verdict("large / small", times[0].ratioTo(times[1]), 11)
	}
	return err
}

func (b bench) buildSite() error {
	content := b.build
	if content == "" {
		content = b.path("small")
	}
	fmt.Println("\nA build of", filepath.Base(content))
	afresh := func(output string, c contender) contender {
		return contender{c.name, func() (sample, error) {
			if err := os.RemoveAll(b.path(output)); err != nil {
				return sample{}, err
			}
			return c.run()
		}}
	}
	times, err := b.measure(
		afresh("public", b.command("docproof build", b.docproof, "build", content, "--keep-going", "--out", "public")),
		afresh("hugo", b.command("bare Hugo", b.hugo, content, "hugo")))
	if err == nil {
		verdict("build / bare Hugo", times[0].ratioTo(times[1]), 2)
	}
	return err
}

func verdict(name string, got, goal float64) {
	word := "met"
	if math.IsNaN(got) {
		word = "not measured here"
	} else if got > goal {
		word = "MISSED"
	}
	fmt.Printf("  => %s: %s (goal: at most %g, %s)\n", name, strings.TrimSuffix(fmt.Sprintf("%.2f", got), ".00"), goal, word)
}

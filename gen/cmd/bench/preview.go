package main

import (
	"bufio"
	"errors"
	"fmt"
	"os"
	"os/exec"
	"strings"
	"time"
)

// previewEdit times how long `docproof serve` takes from the saving of a page to its next build.
func (b bench) previewEdit() (err error) {
	content := b.build
	if content == "" {
		content = b.path("small")
	}
	if err := os.CopyFS(b.path("edited"), os.DirFS(content)); err != nil {
		return err
	}
	page, save := b.path("edited", "edited.md"), 0
	if err := os.WriteFile(page, []byte(pageWithTable), 0o666); err != nil {
		return err
	}
	server := exec.Command(b.docproof, "serve", "edited", "--port", "0")
	server.Dir = b.work
	stderr, err := server.StderrPipe()
	if err != nil {
		return err
	}
	if err := server.Start(); err != nil {
		return err
	}
	defer func() {
		err = errors.Join(err, server.Process.Kill())
		_ = server.Wait() // it says only that the server was killed
	}()
	lines := bufio.NewScanner(stderr)
	await := func(word string) error {
		for lines.Scan() {
			if strings.HasPrefix(lines.Text(), word) {
				return nil
			} else if strings.HasPrefix(lines.Text(), "docproof:") {
				return errors.New(lines.Text())
			}
		}
		return errors.New("docproof serve has ended")
	}
	if err := await("Serving"); err != nil {
		return err
	}

	fmt.Println("\nOne edit to a policy in the preview")
	times, err := b.measure(
		contender{"save to rebuilt", func() (sample, error) {
			save++
			start := time.Now()
			if err := os.WriteFile(page, []byte(strings.Replace(pageWithTable, "weight: 2", fmt.Sprint("weight: ", 2+save), 1)), 0o666); err != nil {
				return sample{}, err
			}
			err := await("Built")
			return sample{wall: time.Since(start)}, err
		}},
		b.command("docproof build", b.docproof, "build", "edited", "--keep-going", "--out", "public"))
	if err == nil {
		verdict("edit / build", times[0].ratioTo(times[1]), 0.2)
	}
	return err
}

package main

import (
	"bytes"
	_ "embed"
	"fmt"
	"os"
	"os/exec"
	"time"
)

//go:embed plain.md
var plainTutorial []byte

// tenCommands times a tutorial on a plain cluster, apart from the start of the program.
func (b bench) tenCommands() error {
	err := os.WriteFile(b.path("plain.md"), plainTutorial, 0o666)
	if err != nil {
		return err
	}
	// A page that is not followed to its end would be quick too. The list of nodes is taken as given.
	report, err := exec.Command(b.docproof, "check", b.path("plain.md")).CombinedOutput()
	if err != nil || !bytes.Contains(report, []byte(" 9 verified")) {
		return fmt.Errorf("the tutorial's nine outputs are not all verified: %s", report)
	}
	fmt.Println("\nA tutorial of ten commands on a plain cluster")
	times, err := b.measure(b.command("docproof check", b.docproof, "check", "plain.md"), b.command("docproof version", b.docproof, "version"))
	if err == nil {
		verdict("ms of CPU beyond start-up", float64((times[0].cpu-times[1].cpu)/time.Millisecond), 100)
	}
	return err
}

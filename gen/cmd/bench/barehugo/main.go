// Command barehugo builds a folder of Markdown with Hugo and nothing else, as a yardstick for `docproof build`.
package main

import (
	"fmt"
	"os"

	"github.com/docproof/docproof/gen/internal/output/site"
)

func main() {
	if len(os.Args) != 3 {
		fmt.Fprintln(os.Stderr, "usage: barehugo CONTENT WORK")
		os.Exit(2)
	}
	if err := site.BareHugo(os.Args[1], os.Args[2]); err != nil {
		fmt.Fprintln(os.Stderr, err)
		os.Exit(2)
	}
}

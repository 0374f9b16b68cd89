package update

import (
	"bytes"
	"fmt"
	"os"

	"github.com/docproof/docproof/gen/internal/util/safefile"
)

// Write replaces the file, unless someone else has changed it since it was checked.
func (c Change) Write() error {
	present, err := os.ReadFile(c.Absolute)
	switch {
	case err != nil:
		return err
	case bytes.Equal(present, c.After):
		return nil // already written through a link
	case !bytes.Equal(present, c.Before):
		return fmt.Errorf("%s changed while it was being checked, and is left alone; run the command again", c.Path)
	}
	return safefile.Write(c.Absolute, c.After)
}

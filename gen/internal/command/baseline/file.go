package baseline

import (
	"bytes"
	"encoding/json"
	"errors"
	"fmt"
	"io/fs"
	"os"

	"golang.org/x/text/encoding/unicode"
	"golang.org/x/text/transform"
	strictjson "sigs.k8s.io/json"

	"github.com/docproof/docproof/gen/internal/diag"
	"github.com/docproof/docproof/gen/internal/util/escape"
	"github.com/docproof/docproof/gen/internal/util/safefile"
)

// version changes when a field or the meaning of a fingerprint does.
const version = 2

type document struct {
	Version  int      `json:"version"`
	Findings Baseline `json:"findings"`
}

// Read loads a baseline. An empty file is an empty baseline.
func Read(path string) (Baseline, error) {
	data, err := os.ReadFile(path)
	if errors.Is(err, fs.ErrNotExist) {
		return nil, fmt.Errorf("%w; --write-baseline creates it", err)
	} else if err != nil {
		return nil, err
	}
	known, err := parse(data)
	if err != nil {
		return nil, fmt.Errorf("%s is not a baseline that docproof can read: %w", path, err)
	}
	return known, nil
}

func parse(data []byte) (Baseline, error) {
	data, _, err := transform.Bytes(unicode.BOMOverride(transform.Nop), data)
	if err != nil || len(bytes.TrimSpace(data)) == 0 {
		return nil, err
	}
	var head struct{ Version int }
	err = json.Unmarshal(data, &head)
	if syntax, ok := errors.AsType[*json.SyntaxError](err); ok {
		return nil, fmt.Errorf("line %d: %w", diag.NewLines(data).Number(int(syntax.Offset)-1), err)
	}
	if err != nil || head.Version == 0 {
		return nil, errors.New("its version is missing, or is not a whole number")
	}
	if head.Version < 1 || head.Version > version {
		return nil, fmt.Errorf("it has version %d of the format, and this docproof reads versions 1 to %d", head.Version, version)
	}
	var doc document
	unknown, err := strictjson.UnmarshalStrict(data, &doc)
	if err := errors.Join(append(unknown, err)...); err != nil {
		return nil, err
	}
	for i, entry := range doc.Findings {
		if entry.File == "" || entry.Fingerprint == "" || entry.Count < 1 {
			return nil, fmt.Errorf("findings[%d] needs a file, a fingerprint and a count of 1 or more", i)
		}
		if doc.Version == 1 {
			doc.Findings[i].Version = 1
		}
	}
	return doc.Findings, nil
}

// Write saves a baseline.
func (b Baseline) Write(path string) error {
	data, err := escape.JSON(document{version, append(Baseline{}, b...)})
	if err != nil {
		return err
	}
	return safefile.Write(path, data)
}

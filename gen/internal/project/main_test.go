package project_test

import (
	"os"
	"testing"

	"github.com/docproof/docproof/gen/internal/check/registry"
	"github.com/docproof/docproof/gen/internal/project"
)

func TestMain(m *testing.M) {
	project.UseRules(registry.Severities())
	os.Exit(m.Run())
}

package kubectl

import (
	"sync"
	_ "unsafe" // for linkname

	"github.com/karmada-io/karmada/pkg/karmadactl/get"
	"github.com/spf13/cobra"
	"github.com/spf13/pflag"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	"k8s.io/cli-runtime/pkg/resource"
	cmdutil "k8s.io/kubectl/pkg/cmd/util"

	"github.com/docproof/docproof/gen/internal/engine/internal/private"
)

// This file is all that reaches into the tools' unexported parts. testdata/upstream.txt hashes each.

//go:linkname getObjects github.com/karmada-io/karmada/pkg/karmadactl/get.(*CommandGetOptions).getObjInfo
func getObjects(*get.CommandGetOptions, *sync.Mutex, cmdutil.Factory, string, bool, *[]get.Obj, *[]get.WatchObj, *[]error, []string)

//go:linkname printObjects github.com/karmada-io/karmada/pkg/karmadactl/get.(*CommandGetOptions).printObjs
func printObjects(*get.CommandGetOptions, []get.Obj, *[]error, []string)

//go:linkname addedColumns github.com/karmada-io/karmada/pkg/karmadactl/get.podColumns
var addedColumns []metav1.TableColumnDefinition

//go:linkname completions github.com/spf13/cobra.flagCompletionFunctions
var completions map[*pflag.Flag]cobra.CompletionFunc

//go:linkname completionsMutex github.com/spf13/cobra.flagCompletionMutex
var completionsMutex *sync.RWMutex

// forgetCompletions empties the map by which cobra would keep each command, and so its clusters, for good.
// A process that completes docproof's own flags runs no command.
func forgetCompletions() {
	completionsMutex.Lock()
	defer completionsMutex.Unlock()
	clear(completions)
}

// resetColumns shows ADOPTION again, which a list of pods hides for the rest of the process.
func resetColumns() {
	for i := range addedColumns {
		addedColumns[i].Priority = 0
	}
}

// addSource has a builder read objects from a visitor, as it would from a file.
func addSource(builder *resource.Builder, source resource.Visitor) {
	sources := private.Field[[]resource.Visitor](builder, "paths")
	*sources = append(*sources, source)
}

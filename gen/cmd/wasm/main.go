//go:build js && wasm

// Command wasm is the playground's engine for browsers. It runs in the worker of site/assets/worker.
package main

import (
	"context"
	"encoding/json"
	"runtime/debug"
	"syscall/js"

	"github.com/docproof/docproof/gen/internal/driver"
	"github.com/docproof/docproof/gen/internal/engine"
	"github.com/docproof/docproof/gen/internal/engine/local"
	"github.com/docproof/docproof/gen/internal/output/playground"
	"github.com/docproof/docproof/gen/internal/project"
)

// softMemoryLimit makes the collector work harder well before the limit that limitmemory sets.
const softMemoryLimit = 512 << 20

func main() {
	debug.SetMemoryLimit(softMemoryLimit)
	linked := local.New()
	options := driver.Options{Project: project.None(driver.Severities), Engine: func(string) (engine.Engine, error) { return linked, nil }}

	// A callback from JavaScript must not block, so examples are answered here.
	questions := make(chan string, 1)
	js.Global().Call("engineStarted", js.FuncOf(func(_ js.Value, args []js.Value) any {
		questions <- args[0].String()
		return nil
	}))
	for question := range questions {
		var example playground.Example
		if err := json.Unmarshal([]byte(question), &example); err != nil {
			panic(err)
		}
		answer, err := json.Marshal(playground.Run(context.Background(), options, example))
		if err != nil {
			panic(err)
		}
		js.Global().Call("engineAnswered", string(answer))
	}
}

package karmada

import (
	"github.com/docproof/docproof/gen/internal/engine"
	"github.com/docproof/docproof/gen/internal/engine/member"
)

// kubectl and the workload controllers would make the browser's engine too large to download.

type session struct{}

func forkSession(s session) session { return s }

func (*explorer) memberBackend() func(member.Config) member.Backend { return nil }

func (*simulation) runCommand(engine.Command) *engine.Reply {
	return &engine.Reply{Unsupported: "commands do not run in a browser"}
}

package main

import (
	"fmt"

	"github.com/spf13/cobra"

	"github.com/docproof/docproof/gen/internal/engine"
	"github.com/docproof/docproof/gen/internal/engine/live"
)

func (s *session) addLiveFlag(cmd *cobra.Command) {
	cmd.Flags().StringVar(&s.live, "live", "", "run the examples on a real control plane, made of the programs in `DIR`")
	// This fails only for a flag that does not exist.
	_ = cmd.MarkFlagDirname("live")
}

// liveEngines picks each file's control plane from the --live folder.
func (s *session) liveEngines(linked engine.Engine) (func(subfolder string) (engine.Engine, error), error) {
	releases, err := live.NewReleases(s.live, linked)
	if err != nil {
		return nil, fmt.Errorf("--live: %w", err)
	}
	s.onClose(releases.Close)
	return releases.Engine, nil
}

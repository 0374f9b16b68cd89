package main

import (
	"fmt"

	"github.com/spf13/cobra"

	"github.com/docproof/docproof/gen/internal/driver"
	"github.com/docproof/docproof/gen/internal/engine"
	"github.com/docproof/docproof/gen/internal/engine/live"
)

func (s *session) addLiveFlag(cmd *cobra.Command) {
	cmd.Flags().StringVar(&s.live, "live", "", "run the examples on a real control plane, made of the programs in `DIR`")
	// This fails only for a flag that does not exist.
	_ = cmd.MarkFlagDirname("live")
}

// useLiveEngines picks each example's control plane from the --live folder. The linked engine takes the releases
// that have none, and the pages with no release if the folder holds nothing but subfolders.
func (s *session) useLiveEngines(options *driver.Options, linked engine.Engine) error {
	releases, err := live.NewReleases(s.live, linked)
	if err != nil {
		return fmt.Errorf("--live: %w", err)
	}
	s.onClose(releases.Close)
	planes := releases.Planes()
	options.Engine = func(subfolder string) (engine.Engine, error) {
		if subfolder == "" && len(planes) > 0 && planes[0] != "" {
			return linked, nil
		}
		return releases.Engine(subfolder)
	}
	options.EngineOf = func(release engine.Release) (engine.Engine, error) {
		if release == engine.Next {
			own, err := options.Engine("")
			if err != nil || !own.Versions().Release().Before(linked.Versions().Release()) {
				return own, err
			}
			return linked, nil
		}
		if found, err := releases.Of(release); found != nil || err != nil {
			return found, err
		}
		return linked, nil
	}
	return nil
}

package era

import (
	"testing"

	"github.com/stretchr/testify/assert"
)

func TestIsPast(t *testing.T) {
	for file, past := range map[string]bool{
		"blog/hello/index.md": true, "docs/2024-09-13-launch.md": true, "docs/upgrading/how.md": true, "CHANGELOG.md": true,
		"docs/v1.3-v1.4.md": true, "docs/v1.9-to-v1.10.md": true, "docs/proposals/queues.md": true, "docs/upgrade-guide.md": true,
		"docs/tutorials/rolling-upgrade.md": false, "docs/migration/batch.md": false, "manual/releases.md": false, "v1.18/docs/page.md": false,
	} {
		assert.Equal(t, past, IsPast(file, []byte("# Page\n")), file)
	}
	assert.True(t, IsPast("page.md", []byte("---\r\ntitle: v1.3 to v1.4\r\n---\r\n")))
	assert.True(t, IsPast("page.md", []byte("\ufeff# Release notes\n")))
	assert.False(t, IsPast("page.md", []byte("# Taints\n\nSee the release notes.\n")))
}

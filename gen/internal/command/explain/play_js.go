package explain

import "github.com/docproof/docproof/gen/internal/check"

// play only says that it cannot: kubectl would make the browser's engine too large to download.
func (q *inquiry) play() (check.Result, error) {
	for _, file := range q.withCommands() {
		q.leaveCommands(file, "pasted commands do not run in a browser; `docproof explain` plays them, and its answer may differ")
	}
	return check.Result{}, nil
}

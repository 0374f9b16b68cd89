package main

import (
	"errors"
	"os"

	"github.com/docproof/docproof/gen/internal/output/report"
)

// jobSummaryLimit is the size from which GitHub drops a step's whole summary.
const jobSummaryLimit = 1 << 20

// jobSummary returns the file that GitHub shows on the run's page, if the report should go there too.
func (s *session) jobSummary() string {
	if s.format != report.GitHub {
		return ""
	}
	return os.Getenv("GITHUB_STEP_SUMMARY")
}

// appendJobSummary adds the Markdown report, as far as it fits behind what the step has written already.
func appendJobSummary(path string, run report.Run) error {
	file, err := os.OpenFile(path, os.O_WRONLY|os.O_APPEND|os.O_CREATE, 0o666)
	if err != nil {
		return err
	}
	info, err := file.Stat()
	if err == nil {
		_, err = file.Write(report.MarkdownWithin(run, jobSummaryLimit-1-int(info.Size())))
	}
	return errors.Join(err, file.Close())
}

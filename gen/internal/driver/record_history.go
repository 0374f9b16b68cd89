package driver

import (
	"cmp"
	"context"
	"strconv"

	"github.com/docproof/docproof/gen/internal/check"
	"github.com/docproof/docproof/gen/internal/check/tutorial"
	"github.com/docproof/docproof/gen/internal/driver/record"
	"github.com/docproof/docproof/gen/internal/engine"
	"github.com/docproof/docproof/gen/internal/parse/args"
	"github.com/docproof/docproof/gen/internal/parse/timeline"
)

// judgeHistory gives each of a page's outputs and sentences the verdict of the release that its section describes.
func (c *checker) judgeHistory(ctx context.Context, defaults args.Values, page tutorial.Page) (verdicts []tutorial.Verdict, err error) {
	var key string
	for _, j := range c.judges {
		if j.needsKeys() && key == "" {
			key = c.pageKey(defaults)
		}
	}
	trim := tutorial.Trimmer(page)
	runs := map[engine.Release][]tutorial.Verdict{}
	for i, statement := range page.Statements {
		values := defaults
		values.Release = page.ArgsIn(statement.Section).Release
		j := c.judgeOf(values)
		if j.runs && runs[values.Release] == nil {
			page.Runner = c.runner(values, len(c.file.Source), nil)
			if runs[values.Release], err = tutorial.Judge(ctx, page); err != nil {
				return nil, err
			}
		}
		v := tutorial.Verdict{Statement: statement, Settings: defaults.Settings, Unchecked: j.whyUnchecked(), OtherRelease: true}
		if j.runs {
			v = trim(runs[values.Release][i])
		}
		v.Versions = cmp.Or(v.Versions, j.engine.Versions())
		if j.needsKeys() {
			v = c.withRecord(j, record.Key(key, strconv.Itoa(len(c.bodyBefore(statement.Span.Start)))), v, trim)
		}
		if v.OtherRelease {
			c.file.Unanswered = append(c.file.Unanswered, statement.Span)
		}
		verdicts = append(verdicts, v)
	}
	return verdicts, nil
}

// withRecord takes a verdict from the record, or gives it to the record. An older record holds all that a command
// printed, so its verdicts are trimmed as the engine's are.
func (c *checker) withRecord(j *judge, key string, v tutorial.Verdict, trim func(tutorial.Verdict) tutorial.Verdict) tutorial.Verdict {
	in := frame{stated: v.Span, anchor: v.Span, lines: c.lines}
	replay := func(entry record.Entry) tutorial.Verdict {
		return trim(replayVerdict(v.Statement, entry, in, j.record.Versions(), v.Settings))
	}
	entry, found := c.recorded(j, key)
	switch {
	case found:
		return replay(entry)
	case j.runs && j.keeps:
		c.answered(j, key, v.Span, entryOf(v, in))
	case j.runs:
		before, wasRecorded := j.record.Examples[key]
		if wasRecorded {
			c.verifyRecord(j, key, v.Span, entryOf(replay(before), in), entryOf(v, in))
		}
	}
	return v
}

func entryOf(v tutorial.Verdict, in frame) record.Entry {
	result := check.ResultOf([]tutorial.Verdict{v})
	entry := record.Entry{About: "sentence", Status: string(result.Status), Reason: result.Reason, Findings: in.findingsOf(v.Differences)}
	if v.Output != nil {
		entry.About = "output"
	}
	if v.Actual != "" {
		entry.Results = []record.Result{recordedResult(result)}
	}
	return entry
}

func replayVerdict(statement *timeline.Statement, entry record.Entry, in frame, versions engine.Versions, settings engine.Settings) tutorial.Verdict {
	v := tutorial.Verdict{Statement: statement, Versions: versions, Settings: settings, Differences: in.diagnosticsOf(entry.Findings, versions)}
	if len(entry.Results) > 0 {
		v.Actual, v.Subject = entry.Results[0].Text, entry.Results[0].Subject.Ref()
	}
	switch status := check.Status(entry.Status); {
	case status == check.Partial:
		v.Partial = entry.Reason
	case status != check.Verified && (status != check.Failed || len(v.Differences) == 0):
		if v.Unchecked = entry.Reason; v.Unchecked == "" {
			v.Unchecked = "it was not verified when it was recorded"
		}
	}
	return v
}

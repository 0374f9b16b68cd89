package markdown

import "github.com/alecthomas/chroma/v2"

// newYAMLLexer stands in for chroma's own, which colours most of `{a: [b], c: d}` as one key.
func newYAMLLexer() chroma.Lexer {
	const quoted = `"(?:\\.|[^"\\\n])*"|'(?:''|[^'\n])*'`
	rule := func(pattern string, kind chroma.Emitter) chroma.Rule {
		return chroma.Rule{Pattern: pattern, Type: kind}
	}
	var (
		space   = rule(`\s+`, chroma.Text)
		comment = rule(`#.*`, chroma.Comment)
		text    = rule(quoted, chroma.LiteralString)
		open    = chroma.Rule{Pattern: `[\[{]`, Type: chroma.Text, Mutator: chroma.Push("flow")}
		number  = `(?:-?\d+(?:\.\d+)?|true|false|null)`
	)
	return chroma.MustNewLexer(&chroma.Config{Name: "YAML"}, func() chroma.Rules {
		return chroma.Rules{
			"root": {
				space, comment,
				rule(`-+(?=\s)`, chroma.Text),
				rule(`((?:`+quoted+`)|[^\s"'\[{][^\s]*?)(:)(?=\s)`, chroma.ByGroups(chroma.NameTag, chroma.Text)),
				// A block scalar runs for as long as lines are indented as far as its first.
				rule(`[|>][-+\d]*[ \t]*\n+( +).*\n(?:\1.*\n|[ \t]*\n)*`, chroma.LiteralString),
				text, open,
				rule(number+`(?=[ \t]*$|[ \t]+#)`, chroma.LiteralNumber),
				rule(`\S+(?:[ \t]+[^\s#]\S*)*`, chroma.Text),
			},
			"flow": {
				space, comment, open,
				{Pattern: `[\]}]`, Type: chroma.Text, Mutator: chroma.Pop(1)},
				rule(`((?:`+quoted+`)|[^\s"',\[\]{}]+?)(:)(?=\s)`, chroma.ByGroups(chroma.NameTag, chroma.Text)),
				text,
				rule(number+`(?=\s*[,\]}])`, chroma.LiteralNumber),
				rule(`,|[^\s,\[\]{}]+`, chroma.Text),
			},
		}
	})
}

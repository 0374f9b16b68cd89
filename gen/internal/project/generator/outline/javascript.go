package outline

import (
	"errors"
	"fmt"
	"strconv"
	"strings"

	"github.com/evanw/esbuild/pkg/api"
	"github.com/tdewolff/parse/v2"
	"github.com/tdewolff/parse/v2/js"
	"go.yaml.in/yaml/v3"
)

// parseModule returns what a JavaScript or TypeScript module exports, as far as that is made of literals and
// of constants that hold them. Any other expression comes out as an empty node.
func parseModule(source []byte) (*yaml.Node, error) {
	plain := api.Transform(string(source), api.TransformOptions{Loader: api.LoaderTS, Charset: api.CharsetUTF8})
	if len(plain.Errors) > 0 {
		if at := plain.Errors[0].Location; at != nil {
			return nil, fmt.Errorf("line %d: %s", at.Line, plain.Errors[0].Text)
		}
		return nil, errors.New(plain.Errors[0].Text)
	}
	module, err := js.Parse(parse.NewInputBytes(plain.Code), js.Options{})
	if err != nil {
		return nil, err
	}
	s := &scope{constants: map[string]js.IExpr{}}
	var exported js.IExpr
	for _, statement := range module.List {
		switch statement := statement.(type) {
		case *js.VarDecl:
			for _, element := range statement.List {
				if name, ok := element.Binding.(*js.Var); ok {
					s.constants[string(name.Data)] = element.Default
				}
			}
		case *js.ExportStmt:
			if statement.Default {
				exported = statement.Decl
			}
		case *js.ExprStmt:
			if assignment, ok := statement.Value.(*js.BinaryExpr); ok && assignment.Op == js.EqToken && assignment.X.String() == "(module.exports)" {
				exported = assignment.Y
			}
		}
	}
	data := s.evaluate(exported)
	if s.steps > maxSteps {
		return nil, fmt.Errorf("it expands to more than %d values", maxSteps)
	}
	return data, nil
}

// maxSteps bounds constants that refer to each other.
const maxSteps = 100_000

type scope struct {
	constants map[string]js.IExpr
	steps     int
}

func (s *scope) evaluate(expression js.IExpr) *yaml.Node {
	if s.steps++; s.steps > maxSteps {
		return &yaml.Node{}
	}
	switch expression := expression.(type) {
	case *js.GroupExpr:
		return s.evaluate(expression.X)
	case *js.Var:
		return s.evaluate(s.constants[string(expression.Name())])
	case *js.LiteralExpr:
		return literal(string(expression.Data))
	case *js.TemplateExpr:
		if expression.Tag == nil && len(expression.List) == 0 {
			return literal(string(expression.Tail))
		}
	case *js.ArrayExpr:
		array := &yaml.Node{Kind: yaml.SequenceNode}
		for _, element := range expression.List {
			if item := s.evaluate(element.Value); element.Spread && item.Kind == yaml.SequenceNode {
				array.Content = append(array.Content, item.Content...)
			} else {
				array.Content = append(array.Content, item)
			}
		}
		return array
	case *js.ObjectExpr:
		object := &yaml.Node{Kind: yaml.MappingNode}
		for _, property := range expression.List {
			if entry := s.evaluate(property.Value); property.Spread && entry.Kind == yaml.MappingNode {
				object.Content = append(object.Content, entry.Content...)
			} else if property.Name != nil && !property.Name.IsComputed() {
				object.Content = append(object.Content, literal(string(property.Name.Literal.Data)), entry)
			}
		}
		return object
	}
	return &yaml.Node{}
}

// literal reads a string, or takes a number, a name or a keyword as it is written.
func literal(written string) *yaml.Node {
	if written == "null" {
		return &yaml.Node{Kind: yaml.ScalarNode, Tag: "!!null"}
	}
	if !strings.ContainsAny(written[:1], "\"'`") {
		return &yaml.Node{Kind: yaml.ScalarNode, Value: written}
	}
	var text strings.Builder
	for rest := written[1 : len(written)-1]; rest != ""; {
		character, _, tail, err := strconv.UnquoteChar(rest, 0)
		if err != nil {
			// A backslash before any other character stands for that character.
			character, tail = rune(rest[1]), rest[2:]
		}
		text.WriteRune(character)
		rest = tail
	}
	return &yaml.Node{Kind: yaml.ScalarNode, Value: text.String()}
}

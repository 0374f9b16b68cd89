package describe

import (
	"fmt"
	"go/ast"
	"go/parser"
	"go/token"
	"strconv"
	"strings"

	"golang.org/x/tools/go/packages"
)

// Source is what the source of a package says, and reflection cannot.
type Source struct {
	// Comments holds those of types by name, and those of fields by Type.Field.
	Comments map[string]string
	// Constants holds the constants that are strings.
	Constants []Constant
	// Names lists the exported types and constants.
	Names []string
}

// Constant is a string constant. Type is empty if it has none.
type Constant struct{ Type, Value, Comment string }

// ReadSources parses packages, and returns them by import path.
func ReadSources(paths ...string) (map[string]*Source, error) {
	loaded, err := packages.Load(&packages.Config{Mode: packages.NeedName | packages.NeedFiles}, paths...)
	if err != nil {
		return nil, err
	}
	sources := map[string]*Source{}
	for _, pkg := range loaded {
		if len(pkg.Errors) > 0 {
			return nil, fmt.Errorf("%s: %w", pkg.PkgPath, pkg.Errors[0])
		}
		source := &Source{Comments: map[string]string{}}
		sources[pkg.PkgPath] = source
		for _, name := range pkg.GoFiles {
			file, err := parser.ParseFile(token.NewFileSet(), name, nil, parser.ParseComments|parser.SkipObjectResolution)
			if err != nil {
				return nil, err
			}
			for _, declaration := range file.Decls {
				source.add(declaration)
			}
		}
	}
	return sources, nil
}

func (s *Source) add(declaration ast.Decl) {
	group, isGroup := declaration.(*ast.GenDecl)
	if !isGroup || group.Tok == token.VAR {
		return
	}
	for _, spec := range group.Specs {
		switch spec := spec.(type) {
		case *ast.TypeSpec:
			s.addType(spec, group.Doc.Text()+spec.Doc.Text())
		case *ast.ValueSpec:
			s.addConstant(spec)
		}
	}
}

func (s *Source) addName(name *ast.Ident) {
	if name.IsExported() {
		s.Names = append(s.Names, name.Name)
	}
}

func (s *Source) addType(spec *ast.TypeSpec, comment string) {
	s.addName(spec.Name)
	s.Comments[spec.Name.Name] = comment
	structure, isStruct := spec.Type.(*ast.StructType)
	if !isStruct {
		return
	}
	for _, field := range structure.Fields.List {
		for _, name := range field.Names {
			s.Comments[spec.Name.Name+"."+name.Name] = field.Doc.Text()
		}
	}
}

func (s *Source) addConstant(spec *ast.ValueSpec) {
	s.addName(spec.Names[0])
	if len(spec.Values) != 1 {
		return
	}
	value, typ := spec.Values[0], spec.Type
	conversion, converts := value.(*ast.CallExpr)
	if converts && len(conversion.Args) == 1 {
		value = conversion.Args[0]
		typ = conversion.Fun
	}
	literal, isLiteral := value.(*ast.BasicLit)
	if !isLiteral || literal.Kind != token.STRING {
		return
	}
	constant := Constant{Comment: spec.Doc.Text()}
	constant.Value, _ = strconv.Unquote(literal.Value) // the parser has accepted it
	name, isLocal := typ.(*ast.Ident)
	if isLocal {
		constant.Type = name.Name
	}
	s.Constants = append(s.Constants, constant)
}

// Prose returns a comment without the lines that are addressed to generators and maintainers.
func Prose(comment string) string {
	var kept []string
	for line := range strings.Lines(comment) {
		line = strings.TrimSpace(line)
		if line == "---" {
			break
		}
		label, _, _ := strings.Cut(strings.ToLower(line), ":")
		switch label {
		case "owner", "kep", "alpha", "beta", "ga", "stable", "issue", "todo":
		default:
			if !strings.HasPrefix(line, "+") {
				kept = append(kept, line)
			}
		}
	}
	return strings.Join(kept, " ")
}

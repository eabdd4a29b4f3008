// Command vectorize turns the CPU backend's kernels, which are plain Go, into AVX2 and AVX-512
// assembly with avo. It runs in the package's folder, from go generate.
//
// A kernel is a function marked //vectorize:kernel that takes pointers and, last, the index of one
// lane. Its vector form runs a range of lanes with the same operations in the same order, so both
// give the same bits. A kernel, and all that it calls, may use:
//
//   - float32, int32, uint32 and bool values, and structs of them;
//   - fields behind its pointers, and arrays and slices indexed by the lane, which alone it may write;
//   - if, return, and "for range N" with a constant N;
//   - the functions named in intrinsics.
//
// The loop runs two vectors at once, so the number of lanes must be a multiple of 32. A kernel
// marked "//vectorize:kernel narrow" runs one, and takes any multiple of 16.
//
// Both sides of an if are computed and blended. Only a return from the kernel itself saves work:
// once all lanes of a vector have returned, the rest is skipped.
package main

import (
	"flag"
	"fmt"
	"go/ast"
	"go/types"
	"os"
	"path/filepath"
	"slices"
	"strings"

	"golang.org/x/tools/go/packages"
)

// function is a declaration, with the package that gives its types.
type function struct {
	decl *ast.FuncDecl
	pkg  *packages.Package
}

// directive returns the last line of the function's comment.
func (f function) directive() string {
	if f.decl.Doc == nil {
		return ""
	}
	return f.decl.Doc.List[len(f.decl.Doc.List)-1].Text
}

// kernel is a compiled kernel.
type kernel struct {
	name string
	// params and paramTypes leave out the lane index.
	params, paramTypes []string
	graph              *graph
	// vectors is how many the loop runs at once.
	vectors int
}

func main() {
	out := flag.String("dir", ".", "folder for the generated files")
	flag.Parse()
	if err := run(*out, flag.Args()); err != nil {
		fmt.Fprintln(os.Stderr, "vectorize:", err)
		os.Exit(1)
	}
}

// run compiles the current package's kernels, which may call into the other packages given.
func run(out string, others []string) error {
	config := &packages.Config{Mode: packages.LoadAllSyntax, Env: append(os.Environ(), "GOARCH=amd64")}
	// Type errors are left to the compiler: the last generated files may be out of date.
	loaded, err := packages.Load(config, append([]string{"."}, others...)...)
	if err != nil {
		return err
	}
	functions := map[types.Object]function{}
	var marked []function
	for _, pkg := range loaded {
		for _, file := range pkg.Syntax {
			for _, decl := range file.Decls {
				if decl, ok := decl.(*ast.FuncDecl); ok && decl.Body != nil {
					f := function{decl, pkg}
					functions[pkg.TypesInfo.Defs[decl.Name]] = f
					if strings.HasPrefix(f.directive(), "//vectorize:kernel") {
						marked = append(marked, f)
					}
				}
			}
		}
	}
	slices.SortFunc(marked, func(a, b function) int { return strings.Compare(a.decl.Name.Name, b.decl.Name.Name) })
	kernels := make([]kernel, len(marked))
	for i, f := range marked {
		if kernels[i], err = compile(f, functions); err != nil {
			return err
		}
	}
	files, err := generate(kernels)
	if err != nil {
		return err
	}
	for name, content := range files {
		if err := os.WriteFile(filepath.Join(out, name), content, 0o666); err != nil {
			return err
		}
	}
	return nil
}

package lint_test

import (
	"fmt"

	"github.com/robots/robots/lint"
)

func ExampleCheck() {
	for _, f := range lint.Check([]byte("User-agent: *\nDisallop: /cart\n")) {
		fmt.Printf("line %d: %s: %s [%s]\n%s\n", f.Line, f.Severity, f.Message, f.Code, f.Fix)
	}
	// Output:
	// line 2: error: crawlers skip the unknown key "Disallop"; did you mean "Disallow"? [unknown-key]
	// Disallow: /cart
}

package main

import (
	"flag"
	"fmt"
	"strconv"
	"strings"

	"github.com/robots/robots/lint"
)

var lintCommand = command{
	name: "lint", args: "SOURCE...", summary: "what is wrong in a file?",
	help: `Lint prints FILE:LINE: severity: message [code] for each fault, with the corrected
line in the message where there is one. Errors and warnings give exit status 1;
notes do not.`,
	flags: func(*app, *flag.FlagSet) {},
	run:   (*app).lint,
}

type finding struct {
	File     string        `json:"file"`
	Line     int           `json:"line"`
	Code     string        `json:"code"`
	Severity lint.Severity `json:"severity"`
	Message  string        `json:"message"`
	Fix      string        `json:"fix,omitempty"`
}

func (a *app) lint(names []string) error {
	if len(names) == 0 {
		return errOperands
	}
	if a.format == csvFormat {
		a.printCSV("file", "line", "severity", "code", "message", "fix")
	}
	var list jsonList
	for _, name := range names {
		s, err := a.read(name)
		if err != nil {
			a.fail(err)
			continue
		}
		a.warnAll(s.warnings)
		for _, f := range lint.Check(s.body) {
			if f.Severity != lint.Note {
				a.found()
			}
			switch a.format {
			case textFormat:
				a.printLine(fmt.Sprintf("%s:%d: %s: %s%s [%s]", name, f.Line, f.Severity, f.Message, fixText(f), f.Code))
			case csvFormat:
				a.printCSV(name, strconv.Itoa(f.Line), string(f.Severity), f.Code, f.Message, f.Fix)
			case jsonFormat:
				list.add(a, finding{name, f.Line, f.Code, f.Severity, f.Message, f.Fix})
			}
		}
	}
	if a.format == jsonFormat {
		list.end(a)
		a.printf("\n")
	}
	return nil
}

// fixText returns f's fix as the end of its message, unless it is too long to read.
func fixText(f lint.Finding) string {
	if f.Fix == "" || len(f.Fix) > 400 {
		return ""
	}
	var lines []string
	for line := range strings.FieldsFuncSeq(f.Fix, func(r rune) bool { return r == '\n' }) {
		lines = append(lines, strconv.Quote(line))
	}
	return " (write " + strings.Join(lines, ", then ") + ")"
}

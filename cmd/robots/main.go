// Robots checks URLs against a robots.txt, lints it, compares two versions,
// shows which known crawlers it stops, and reports how a site serves it.
//
// Usage:
//
//	robots check  [-agent NAME] [-dialect D] SOURCE [URL...]
//	robots lint   SOURCE...
//	robots diff   BEFORE AFTER [URL...]
//	robots agents SOURCE [PATH]
//	robots fetch  URL
//
// Run "robots -h", or "robots COMMAND -h", for more.
package main

import (
	"bufio"
	"errors"
	"flag"
	"fmt"
	"io"
	"os"
	"runtime/debug"
	"slices"
	"strings"

	"github.com/robots/robots"
)

// The exit statuses. Of several, the highest is given.
const (
	statusOK      = 0 // allowed, clean or unchanged
	statusFinding = 1 // disallowed, faulty or changed
	statusError   = 2 // a wrong call or unreadable input
)

// A command is one of the program's verbs.
type command struct {
	name, args, summary, help string
	flags                     func(*app, *flag.FlagSet) // declares those that are its own
	run                       func(a *app, args []string) error
}

var commands = []command{checkCommand, lintCommand, diffCommand, agentsCommand, fetchCommand}

const generalHelp = `
SOURCE is a file, - for standard input, or a site's URL. Flags may stand anywhere.
Exit status: 0 allowed, clean or unchanged; 1 disallowed, faulty or changed;
2 for a wrong call or unreadable input.
`

// An app is one run of the program.
type app struct {
	stdin  io.Reader
	stdout *bufio.Writer
	stderr io.Writer
	status int

	stdinUsed bool

	// Flags.
	format                         format
	dialect                        robots.Dialect
	agent, userAgent, urls, saveAs string
}

func main() { os.Exit(run(os.Args[1:], os.Stdin, os.Stdout, os.Stderr)) }

func run(args []string, stdin io.Reader, stdout, stderr io.Writer) int {
	a := &app{stdin: stdin, stdout: bufio.NewWriterSize(stdout, 64<<10), stderr: stderr, format: textFormat}
	err := a.dispatch(args)
	if flushErr := a.stdout.Flush(); flushErr != nil {
		err = fmt.Errorf("writing the output: %w", flushErr)
	}
	if err != nil {
		a.fail(err)
	}
	return a.status
}

func (a *app) dispatch(args []string) error {
	if len(args) == 0 {
		_, _ = io.WriteString(a.stderr, usage())
		return errors.New("no command given")
	}
	switch name := strings.TrimLeft(args[0], "-"); {
	case name == "help" && len(args) > 1:
		return a.dispatch([]string{args[1], "-h"})
	case name == "help" || name == "h":
		a.printf("%s", usage())
		return nil
	case name == "version":
		a.printf("robots %s\n", version())
		return nil
	}
	i := slices.IndexFunc(commands, func(c command) bool { return c.name == args[0] })
	if i < 0 {
		return fmt.Errorf("unknown command %q: want check, lint, diff, agents or fetch; see robots -h", args[0])
	}
	c := commands[i]

	flags := flag.NewFlagSet(c.name, flag.ContinueOnError)
	flags.SetOutput(io.Discard)
	flags.Var(&a.format, "format", "the output's `format`: text, json or, for a table, csv")
	flags.StringVar(&a.userAgent, "user-agent", "", "the User-Agent `header` with which to fetch a site's file")
	c.flags(a, flags)
	operands, err := parseAnywhere(flags, args[1:])
	if errors.Is(err, flag.ErrHelp) {
		a.printf("usage: robots %s [flags] %s\n\n%s\n%s\nFlags:\n", c.name, c.args, c.help, generalHelp)
		flags.SetOutput(a.stdout)
		flags.PrintDefaults()
		return nil
	}
	if err != nil {
		return fmt.Errorf("%w; see robots %s -h", err, c.name)
	}
	if err = c.run(a, operands); errors.Is(err, errOperands) {
		return fmt.Errorf("usage: robots %s [flags] %s", c.name, c.args)
	}
	return err
}

var errOperands = errors.New("wrong number of arguments")

// parseAnywhere parses flags before, among and after the operands, up to "--".
func parseAnywhere(flags *flag.FlagSet, args []string) (operands []string, err error) {
	var after []string
	if i := slices.Index(args, "--"); i >= 0 {
		args, after = args[:i], args[i+1:]
	}
	for {
		if err := flags.Parse(args); err != nil {
			return nil, err
		}
		if flags.NArg() == 0 {
			return append(operands, after...), nil
		}
		operands, args = append(operands, flags.Arg(0)), flags.Args()[1:]
	}
}

func (a *app) dialectFlag(flags *flag.FlagSet) {
	flags.TextVar(&a.dialect, "dialect", robots.Standard, "the `dialect` to read files in: standard, google or bing")
}

func (a *app) urlsFlag(flags *flag.FlagSet) {
	flags.Func("urls", "read URLs from `file`: one a line, a .csv export, or a sitemap (.xml, .xml.gz)", func(name string) error {
		return setOnce(&a.urls, name)
	})
}

func (a *app) agentFlag(flags *flag.FlagSet, usage string) {
	flags.Func("agent", usage, func(agent string) error {
		name, isHeader := robots.Name(agent), strings.ContainsAny(agent, "/(")
		switch {
		case name == "":
			return errors.New("it names no crawler")
		case !isHeader && strings.Contains(agent, ","):
			return errors.New("want one crawler, not a list")
		case !isHeader && len(name) < len(strings.TrimSpace(agent)):
			a.warn(fmt.Sprintf("-agent %q is read as %q", agent, name))
		}
		return setOnce(&a.agent, agent)
	})
}

// setOnce refuses a second value, which would replace the first unnoticed.
func setOnce(field *string, value string) error {
	if *field != "" {
		return errors.New("the flag may be given only once")
	}
	*field = value
	return nil
}

func usage() string {
	text := "robots tells whether a robots.txt lets a crawler fetch a URL, and why.\n\n"
	for _, c := range commands {
		text += fmt.Sprintf("  robots %-6s %-21s %s\n", c.name, c.args, c.summary)
	}
	return text + "  robots version\n" + generalHelp + "Run \"robots COMMAND -h\" for a command's flags.\n"
}

func version() string {
	if info, ok := debug.ReadBuildInfo(); ok && strings.HasPrefix(info.Main.Version, "v") {
		return info.Main.Version
	}
	return "devel"
}

// found notes that something is disallowed, faulty or changed.
func (a *app) found() { a.status = max(a.status, statusFinding) }

// fail reports an error that need not stop the rest of the work.
func (a *app) fail(err error) {
	a.status = statusError
	a.warn(err.Error())
}

func (a *app) warn(message string) {
	_ = a.stdout.Flush() // keeps the order on a terminal; run reports a failure
	_, _ = fmt.Fprintf(a.stderr, "robots: %s\n", printable(message))
}

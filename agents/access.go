package agents

import (
	"fmt"
	"time"

	"github.com/robots/robots"
	"github.com/robots/robots/internal/overlay"
)

// Access is how much of a site is open to an agent.
type Access string

// The degrees of access.
const (
	Open          Access = "open"
	PartlyBlocked Access = "partly blocked"
	Blocked       Access = "blocked" // but for /robots.txt
)

// Access returns how much of f's site is open to a and, unless that is all of
// it, the decision on one blocked URL. It goes by the rules' effect, not their
// look: "Disallow: /" with "Allow: /" is open.
//
// It fails only if a hostile file takes more than five seconds to settle.
func (a Agent) Access(f *robots.File) (Access, robots.Decision, error) {
	side, deadline := overlay.NewSide(f.Dialect(), a.Group(f)), time.Now().Add(overlay.MaxTime)
	blocking, someBlocked, err := side.Find(false, deadline)
	someOpen := true
	if someBlocked {
		_, someOpen, err = side.Find(true, deadline)
	}
	switch {
	case err != nil:
		return "", robots.Decision{}, fmt.Errorf("the rules for %s overlap in too many ways to sum up", a.Token)
	case !someBlocked:
		return Open, robots.Decision{Allowed: true}, nil
	case someOpen:
		return PartlyBlocked, blocking, nil
	}
	return Blocked, blocking, nil
}

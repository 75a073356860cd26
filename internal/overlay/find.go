package overlay

import (
	"time"

	"github.com/robots/robots"
)

// Find returns the decision on some path to which s gives the verdict allowed,
// if there is such a path other than /robots.txt. It prefers "/". One pattern
// has few overlays, so only a hostile file can run into the deadline.
func (s *Side) Find(allowed bool, deadline time.Time) (d robots.Decision, found bool, err error) {
	if d = s.group.Explain("/"); d.Allowed == allowed {
		return d, true, nil
	}
	opposite := ""
	if allowed {
		opposite = "User-agent: *\nDisallow: *"
	}
	err = Flips(NewSide(s.dialect, s.dialect.Parse([]byte(opposite)).For("*")), s, deadline, func(f Flip) bool {
		d, found = f.After, f.Example != robotsPath
		return !found
	})
	if found {
		return d, true, nil
	}
	return robots.Decision{}, false, err
}

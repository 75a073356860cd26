package fetch

import (
	"context"
	"errors"
	"fmt"
	"net"
	"net/http"
	"net/http/httptrace"
	"net/netip"
	"slices"
	"strconv"
	"strings"
	"sync/atomic"
	"syscall"
	"time"
)

// A public site must not be able to aim the crawler at the crawler's own
// network by redirecting its robots.txt. A private site may redirect within it.

var errNotPublic = errors.New("a public site may not redirect to a loopback, private or link-local address")

// These are two so that a connection that was dialled without the check is
// never reused where the check applies.
var (
	openTransport   = newTransport(nil)
	publicTransport = newTransport(requirePublic)
)

func newTransport(control func(network, address string, c syscall.RawConn) error) *http.Transport {
	return &http.Transport{
		Proxy:                 http.ProxyFromEnvironment,
		DialContext:           (&net.Dialer{Timeout: 30 * time.Second, Control: control}).DialContext,
		ForceAttemptHTTP2:     true,
		MaxIdleConns:          100,
		IdleConnTimeout:       90 * time.Second,
		TLSHandshakeTimeout:   10 * time.Second,
		ExpectContinueTimeout: time.Second,
	}
}

// requirePublic runs after a name is resolved and before its address is dialled.
func requirePublic(_, address string, _ syscall.RawConn) error {
	if addr, err := netip.ParseAddrPort(address); err != nil || !isPublic(addr.Addr()) {
		return errNotPublic
	}
	return nil
}

var (
	nat64       = netip.MustParsePrefix("64:ff9b::/96")
	alsoPrivate = []netip.Prefix{
		netip.MustParsePrefix("0.0.0.0/8"),     // this network
		netip.MustParsePrefix("100.64.0.0/10"), // carriers and clouds
		netip.MustParsePrefix("::/96"),         // IPv4-compatible
		netip.MustParsePrefix("fec0::/10"),     // site-local
	}
)

func isPublic(addr netip.Addr) bool {
	if addr = addr.WithZone("").Unmap(); nat64.Contains(addr) {
		addr = netip.AddrFrom4([4]byte(addr.AsSlice()[12:]))
	}
	return addr.IsGlobalUnicast() && !addr.IsPrivate() &&
		!slices.ContainsFunc(alsoPrivate, func(p netip.Prefix) bool { return p.Contains(addr) })
}

// isPrivateHost reports whether a folded host is private without being resolved.
func isPrivateHost(host string) bool {
	host = strings.TrimSuffix(host, ".")
	if addr, err := netip.ParseAddr(host); err == nil {
		return !isPublic(addr)
	}
	return host == "localhost" || strings.HasSuffix(host, ".localhost")
}

// isDisguisedAddress reports whether host is like "127.1" or "0x7f000001",
// which some resolvers read as addresses.
func isDisguisedAddress(host string) bool {
	host = strings.TrimSuffix(host, ".")
	_, notAddress := netip.ParseAddr(host)
	_, notNumber := strconv.ParseUint(host[strings.LastIndexByte(host, '.')+1:], 0, 64)
	return notAddress != nil && notNumber == nil
}

// send makes one hop of a fetch. Once a public server has answered, the hops
// that follow are guarded; send reports whether that is so after this one.
func (g *Gate) send(req *http.Request, guarded bool) (resp *http.Response, guardNext bool, err error) {
	host, err := foldHost(req.URL.Hostname())
	if err != nil {
		return nil, true, err
	}
	if guarded && (isPrivateHost(host) || isDisguisedAddress(host)) {
		return nil, true, fmt.Errorf("%w: %s", errNotPublic, host)
	}
	transport := g.base()
	var dialledPrivate atomic.Bool
	// Behind a Base or a proxy, the address that is dialled is not the site's.
	if proxy, _ := openTransport.Proxy(req); g.Base == nil && proxy == nil {
		if guarded {
			transport = publicTransport
		}
		req = req.WithContext(tracePeer(req.Context(), &dialledPrivate))
	}
	resp, err = transport.RoundTrip(req)
	return resp, guarded || !isPrivateHost(host) && !dialledPrivate.Load(), err
}

// tracePeer returns a context whose request notes whether its server is private.
func tracePeer(ctx context.Context, private *atomic.Bool) context.Context {
	return httptrace.WithClientTrace(ctx, &httptrace.ClientTrace{GotConn: func(info httptrace.GotConnInfo) {
		addr, err := netip.ParseAddrPort(info.Conn.RemoteAddr().String())
		private.Store(err == nil && !isPublic(addr.Addr()))
	}})
}

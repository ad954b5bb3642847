//go:build !js

package web

import (
	"cmp"
	"context"
	"crypto/rand"
	"crypto/subtle"
	"fmt"
	"io/fs"
	"net"
	"net/http"
	"net/netip"
	"os"
	"path"
	"slices"
	"strings"
	"sync"
	"sync/atomic"
	"time"

	"fabriclab/internal/input"
	"fabriclab/labs/debugger"
)

// DefaultAddress is a free port on loopback.
const DefaultAddress = "127.0.0.1:0"

// policy also lets no other page frame this one.
var policy = Policy(ImportMap) + "; frame-ancestors 'none'"

// contentTypes are stated here, because Windows takes them from a registry that is often wrong about scripts.
var contentTypes = map[string]string{".html": "text/html", ".css": "text/css", ".js": "text/javascript"}

// Server carries a Session over HTTP and websockets.
type Server struct {
	*Session
	// URL gives control.
	URL string

	tokens  map[Role]string
	tickets sync.Map
	names   []string // besides IP addresses, the hosts that a request may name
	viewers atomic.Int32
	http    *http.Server
	stop    context.CancelFunc
}

// Serve starts a server, and makes the debugger run ahead. Closing the server leaves the debugger open.
func Serve(d *debugger.Debugger, options Options) (*Server, error) {
	address := cmp.Or(options.Address, DefaultAddress)
	host, _, err := net.SplitHostPort(address)
	if err != nil {
		return nil, fmt.Errorf("an address is HOST:PORT, such as 127.0.0.1:8080, not %s", input.Quote(address))
	}
	listener, err := net.Listen("tcp", address)
	if err != nil {
		return nil, err
	}
	ctx, stop := context.WithCancel(context.Background())
	bound := listener.Addr().(*net.TCPAddr)
	s := &Server{
		Session: NewSession(ctx, d, options),
		stop:    stop,
		tokens: map[Role]string{
			Controller: rand.Text(),
			Viewer:     rand.Text(),
		},
		names: []string{"localhost", strings.ToLower(host)},
	}
	s.local = bound.IP.IsLoopback()
	own, shared := host, host
	if bound.IP.IsUnspecified() {
		name, _ := os.Hostname()
		s.names = append(s.names, strings.ToLower(name))
		own, shared = "127.0.0.1", cmp.Or(networkAddress(), name)
	}
	link := func(host string, role Role) string {
		return fmt.Sprintf("http://%s/%s/", net.JoinHostPort(host, fmt.Sprint(bound.Port)), s.tokens[role])
	}
	s.URL, s.ViewURL = link(own, Controller), link(shared, Viewer)
	s.http = &http.Server{
		Handler: http.HandlerFunc(s.serve), BaseContext: func(net.Listener) context.Context { return ctx },
		ReadHeaderTimeout: pageTimeout, IdleTimeout: time.Minute,
	}
	go func() { _ = s.http.Serve(listener) }() // It ends only with Close.
	return s, nil
}

// networkAddress returns one by which other computers may know this one, or "".
func networkAddress() string {
	addresses, _ := net.InterfaceAddrs()
	for _, address := range addresses {
		if network, ok := address.(*net.IPNet); ok && network.IP.To4() != nil && network.IP.IsGlobalUnicast() {
			return network.IP.String()
		}
	}
	return ""
}

// Close disconnects every page.
func (s *Server) Close() error {
	s.stop()
	return s.http.Close()
}

// serve takes the token as the path's first part, so that the page's relative imports carry it without a cookie.
func (s *Server) serve(w http.ResponseWriter, r *http.Request) {
	for name, value := range map[string]string{
		"Content-Security-Policy": policy, "Referrer-Policy": "no-referrer",
		"X-Content-Type-Options": "nosniff", "Cache-Control": "no-store",
	} {
		w.Header().Set(name, value)
	}
	token, name, slash := strings.Cut(strings.TrimPrefix(r.URL.Path, "/"), "/")
	role, origin := s.roleOf(token), r.Header.Get("Origin")
	switch {
	case !s.knows(r.Host):
		http.Error(w, "lab web does not answer to this host name; use the URL that it printed", http.StatusForbidden)
	case origin != "" && origin != "http://"+r.Host:
		http.Error(w, "lab web does not answer other sites' pages", http.StatusForbidden)
	case s.tickets.CompareAndDelete(token, true):
		http.Redirect(w, r, "/"+s.tokens[Controller]+"/", http.StatusFound)
	case role == "":
		http.Error(w, "this link lacks the token of the running lab web; use the whole URL that it printed",
			http.StatusForbidden)
	case !slash:
		http.Redirect(w, r, "/"+token+"/", http.StatusFound)
	case name == "socket":
		s.serveSocket(w, r, role)
	default:
		serveFile(w, r, cmp.Or(name, "index.html"))
	}
}

func serveFile(w http.ResponseWriter, r *http.Request, name string) {
	contents, err := fs.ReadFile(embedded, "static/"+name)
	if err != nil {
		http.NotFound(w, r)
		return
	}
	w.Header().Set("Content-Type", contentTypes[path.Ext(name)]+"; charset=utf-8")
	_, _ = w.Write(contents) // A page that has gone needs no word of it.
}

func (s *Server) roleOf(token string) Role {
	for role, own := range s.tokens {
		if subtle.ConstantTimeCompare([]byte(token), []byte(own)) == 1 {
			return role
		}
	}
	return ""
}

// knows refuses names that a stranger's DNS could point here. Any port will do, as through an ssh tunnel.
func (s *Server) knows(hostPort string) bool {
	host, _, err := net.SplitHostPort(hostPort)
	if err != nil {
		host = strings.Trim(hostPort, "[]")
	}
	_, err = netip.ParseAddr(host)
	return err == nil || host != "" && slices.Contains(s.names, strings.ToLower(host))
}

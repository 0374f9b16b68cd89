package relay

import (
	"context"
	"crypto/tls"
	"io"
	"log"
	"net"
	"net/http"
	"sync/atomic"
	"syscall"
)

// connection is a controller's connection. A call is invisible to the handler from the moment that it is
// sent until it has been read and parsed, which on a loaded machine can be long, so its connection has to show it.
type connection struct {
	net.Conn
	raw syscall.RawConn
	// parked is set while the server waits for bytes, having dealt with all earlier ones.
	parked atomic.Bool
	// state is guarded by the relay's lock.
	state connState
}

type connState int

const (
	idle connState = iota
	handling
	// streaming is a watch, which never ends and carries no further calls.
	streaming
)

func (l *connection) Read(buffer []byte) (int, error) {
	err := l.raw.Read(func(socket uintptr) bool {
		ready := readable(socket)
		l.parked.Store(!ready)
		return ready
	})
	if err != nil {
		return 0, err
	}
	return l.Conn.Read(buffer)
}

// unread looks at the socket first: bytes that leave it have cleared parked by then.
func (l *connection) unread() bool {
	waiting := true
	_ = l.raw.Control(func(socket uintptr) { waiting = readable(socket) }) // A closed connection is about to be dropped.
	return waiting || !l.parked.Load()
}

type listener struct {
	*net.TCPListener
	relay *Relay
}

func (l listener) Accept() (net.Conn, error) {
	conn, err := l.AcceptTCP()
	if err != nil {
		return nil, err
	}
	raw, err := conn.SyscallConn()
	if err != nil {
		return nil, err
	}
	accepted := &connection{Conn: conn, raw: raw}
	l.relay.update(func() {
		if peer := conn.RemoteAddr().String(); peer == l.relay.probe {
			l.relay.probe = ""
			conn.Close()
		} else {
			l.relay.conns[accepted] = struct{}{}
		}
	})
	return accepted, nil
}

type connKey struct{}

func connOf(ctx context.Context) *connection { return ctx.Value(connKey{}).(*connection) }

func (r *Relay) setState(l *connection, state connState) { r.update(func() { l.state = state }) }

func (r *Relay) handling() bool {
	for conn := range r.conns {
		if conn.state == handling {
			return true
		}
	}
	return false
}

// Listen serves controllers on a free port of 127.0.0.1 until the result is closed. It speaks HTTP/1.1
// only, under which an event is in the controller's socket once it is flushed.
func (r *Relay) Listen(identity tls.Certificate) (io.Closer, error) {
	socket, err := net.ListenTCP("tcp4", &net.TCPAddr{IP: net.IPv4(127, 0, 0, 1)})
	if err != nil {
		return nil, err
	}
	r.address = socket.Addr().String()
	unwrap := func(conn net.Conn) *connection { return conn.(*tls.Conn).NetConn().(*connection) }
	server := &http.Server{
		Handler:  r,
		ErrorLog: log.New(io.Discard, "", 0),
		ConnContext: func(ctx context.Context, conn net.Conn) context.Context {
			return context.WithValue(ctx, connKey{}, unwrap(conn))
		},
		ConnState: func(conn net.Conn, state http.ConnState) {
			switch state {
			case http.StateActive:
				r.setState(unwrap(conn), handling)
			case http.StateIdle:
				r.setState(unwrap(conn), idle)
			case http.StateClosed:
				r.update(func() { delete(r.conns, unwrap(conn)) })
			}
		},
	}
	go func() {
		// Serve returns when the server is closed.
		_ = server.Serve(tls.NewListener(listener{socket, r}, &tls.Config{Certificates: []tls.Certificate{identity}}))
	}()
	return server, nil
}

// Address is the host and port that Listen chose.
func (r *Relay) Address() string { return r.address }

// HasUnreadRequest reports whether a controller has sent something that has not reached the handler yet.
func (r *Relay) HasUnreadRequest(ctx context.Context) (bool, error) {
	// Connections are accepted in order, so once this one is, none is still waiting in the kernel.
	r.mu.Lock()
	probe, err := net.Dial("tcp4", r.address)
	if err != nil {
		r.mu.Unlock()
		return false, err
	}
	r.probe = probe.LocalAddr().String()
	r.mu.Unlock()
	defer probe.Close()

	unread := false
	err = r.await(ctx, func() bool {
		if r.probe != "" {
			return false
		}
		for conn := range r.conns {
			unread = unread || conn.state == handling || conn.state == idle && conn.unread()
		}
		return true
	})
	return unread, err
}

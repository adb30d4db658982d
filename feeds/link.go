package feeds

import (
	"context"
	"log/slog"
	"sync"
	"time"

	"github.com/prometheus/client_golang/prometheus"
	"google.golang.org/grpc"
	"google.golang.org/grpc/codes"
	"google.golang.org/grpc/status"
)

// acceptance is how long a quiet stream must last to count as accepted.
// Pub/Sub says nothing when it takes one, and refuses at once.
const acceptance = time.Second

// link tracks whether Pub/Sub serves a subscription, and logs each change once.
type link struct {
	log *slog.Logger
	up  prometheus.Gauge

	mu              sync.Mutex
	serving, closed bool
	// reported holds the causes logged since it last served.
	reported map[codes.Code]bool
}

// watch looks at the client's streams. The client retries an outage silently and
// for ever, which would otherwise look like a quiet feed.
func (l *link) watch(ctx context.Context, desc *grpc.StreamDesc, conn *grpc.ClientConn, method string,
	open grpc.Streamer, options ...grpc.CallOption,
) (grpc.ClientStream, error) {
	stream, err := open(ctx, desc, conn, method, options...)
	if err != nil {
		if ctx.Err() == nil {
			l.down(err)
		}
		return nil, err
	}
	return &watchedStream{ClientStream: stream, link: l, trial: time.AfterFunc(acceptance, l.serve)}, nil
}

type watchedStream struct {
	grpc.ClientStream
	link  *link
	trial *time.Timer
}

// RecvMsg takes a stream that ends later for no fault: Pub/Sub ends them all in time.
func (s *watchedStream) RecvMsg(message any) error {
	err := s.ClientStream.RecvMsg(message)
	onTrial := s.trial.Stop()
	if err == nil {
		s.link.serve()
	} else if onTrial && status.Code(err) != codes.Canceled {
		s.link.down(err)
	}
	return err
}

func (l *link) serve() {
	l.mu.Lock()
	defer l.mu.Unlock()
	if l.serving || l.closed {
		return
	}
	l.serving, l.reported = true, nil
	l.up.Set(1)
	l.log.Info("receiving from the subscription")
}

func (l *link) down(err error) {
	l.mu.Lock()
	defer l.mu.Unlock()
	l.serving = false
	l.up.Set(0)
	code := status.Code(err)
	if l.reported[code] || l.closed {
		return
	}
	if l.reported == nil {
		l.reported = map[codes.Code]bool{}
	}
	l.reported[code] = true
	l.log.Error("cannot receive from the subscription; trying again, and the sweep finds drift meanwhile", "error", err, "remedy", remedyFor(code))
}

func (l *link) close() {
	l.mu.Lock()
	defer l.mu.Unlock()
	l.closed = true
	l.up.Set(0)
}

func remedyFor(code codes.Code) string {
	switch code {
	case codes.NotFound, codes.FailedPrecondition:
		return "run `holdfast feeds setup`"
	case codes.PermissionDenied:
		return "grant roles/pubsub.subscriber, as `holdfast feeds setup --subscriber MEMBER` does"
	case codes.Unauthenticated:
		return "check the Application Default Credentials"
	}
	return "check that Pub/Sub can be reached"
}

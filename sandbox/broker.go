package sandbox

import (
	"context"
	"sync"
	"time"

	"cloud.google.com/go/pubsub/v2/apiv1/pubsubpb"
	"cloud.google.com/go/pubsub/v2/pstest"
	"google.golang.org/grpc/codes"
	"google.golang.org/grpc/status"

	"github.com/holdfast-gcp/holdfast/sandbox/cloud"
)

// broker mirrors the cloud's subscriptions into pstest, each when it is first
// used. Each gets a pstest of its own, because pstest can forget delivered
// messages only by forgetting all of them.
type broker struct {
	cloud *cloud.Cloud

	mu       sync.Mutex
	backlogs map[string]*backlog // nil once closed
}

// backlog is the messages of one subscription.
type backlog struct {
	name    string
	fake    *pstest.Server
	arrived chan struct{}
	gone    chan struct{}

	// record guards pstest's record of messages, which is rewritten by reading
	// it, and keeps a message from arriving while the others are cleared.
	record sync.Mutex
	// pulling is held until what pstest hands out has been copied: the next pull may rewrite it.
	pulling sync.Mutex
}

const mirrorTopic = "projects/sandbox/topics/mirror"

// backlog returns the backlog of a subscription, or a gRPC error.
func (b *broker) backlog(subscription string) (*backlog, error) {
	b.mu.Lock()
	defer b.mu.Unlock()
	if b.backlogs == nil {
		return nil, status.Error(codes.Unavailable, "The sandbox is stopping.")
	}
	if known := b.backlogs[subscription]; known != nil {
		return known, nil
	}
	name, exists := b.cloud.Subscription(subscription)
	if !exists {
		return nil, errNoSubscription(subscription)
	}
	if b.backlogs[name] == nil {
		created, err := newBacklog(name)
		if err != nil {
			return nil, err
		}
		b.backlogs[name] = created
	}
	return b.backlogs[name], nil
}

func errNoSubscription(name string) error {
	return status.Errorf(codes.NotFound, "Resource not found (resource=%s).", name)
}

func newBacklog(name string) (*backlog, error) {
	l := &backlog{name: name, fake: pstest.NewServerWithAddress("127.0.0.1:0"), arrived: make(chan struct{}, 1), gone: make(chan struct{})}
	_, err := l.fake.GServer.CreateTopic(context.Background(), &pubsubpb.Topic{Name: mirrorTopic})
	if err == nil {
		_, err = l.fake.GServer.CreateSubscription(context.Background(), &pubsubpb.Subscription{Name: name, Topic: mirrorTopic, AckDeadlineSeconds: 10})
	}
	if err != nil {
		l.close()
		return nil, err
	}
	go l.forgetSettled()
	return l, nil
}

// Deliver implements cloud.Broker.
func (b *broker) Deliver(subscription string, data []byte, attributes map[string]string) {
	l, err := b.backlog(subscription)
	if err != nil {
		return // deleted meanwhile, and its messages with it
	}
	l.record.Lock()
	defer l.record.Unlock()
	_, _ = l.fake.GServer.Publish(context.Background(), &pubsubpb.PublishRequest{ // the topic is always there
		Topic: mirrorTopic, Messages: []*pubsubpb.PubsubMessage{{Data: data, Attributes: attributes}},
	})
	select {
	case l.arrived <- struct{}{}:
	default:
	}
}

// Remove implements cloud.Broker.
func (b *broker) Remove(subscription string) {
	b.mu.Lock()
	defer b.mu.Unlock()
	if l := b.backlogs[subscription]; l != nil {
		delete(b.backlogs, subscription)
		l.close()
	}
}

func (b *broker) close() {
	b.mu.Lock()
	defer b.mu.Unlock()
	for _, l := range b.backlogs {
		l.close()
	}
	b.backlogs = nil
}

func (l *backlog) close() {
	close(l.gone)
	_ = l.fake.Close() // it never fails
}

// unacknowledged counts the messages that a subscriber has yet to settle. The record is locked.
func (l *backlog) unacknowledged() int {
	const kept = 10 * time.Minute // pstest drops a message after that
	count := 0
	for _, m := range l.fake.Messages() {
		if m.Acks == 0 && time.Since(m.PublishTime) < kept {
			count++
		}
	}
	return count
}

// forgetSettled clears pstest's record of messages whenever none is waiting.
func (l *backlog) forgetSettled() {
	for {
		select {
		case <-l.gone:
			return
		case <-time.After(time.Second):
		}
		l.record.Lock()
		if l.unacknowledged() == 0 {
			l.fake.ClearMessages()
		}
		l.record.Unlock()
	}
}

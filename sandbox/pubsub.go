package sandbox

import (
	"context"
	"errors"
	"io"
	"strconv"
	"sync/atomic"
	"time"

	"cloud.google.com/go/pubsub/v2/apiv1/pubsubpb"
	"google.golang.org/grpc/codes"
	"google.golang.org/grpc/status"
	"google.golang.org/protobuf/proto"
	"google.golang.org/protobuf/types/known/emptypb"
)

// publisher is Pub/Sub's gRPC service for publishing. Topics are managed by REST.
type publisher struct {
	pubsubpb.UnimplementedPublisherServer
	broker *broker
	lastID atomic.Int64
}

func (p *publisher) Publish(_ context.Context, req *pubsubpb.PublishRequest) (*pubsubpb.PublishResponse, error) {
	response := &pubsubpb.PublishResponse{}
	for _, m := range req.Messages {
		if err := p.broker.cloud.Publish(req.Topic, m.Data, m.Attributes); err != nil {
			return nil, status.Error(codes.NotFound, err.Error())
		}
		response.MessageIds = append(response.MessageIds, strconv.FormatInt(p.lastID.Add(1), 10))
	}
	return response, nil
}

// subscriber is Pub/Sub's gRPC service for receiving. Subscriptions are managed by REST.
type subscriber struct {
	pubsubpb.UnimplementedSubscriberServer
	broker *broker
}

func (s *subscriber) Pull(ctx context.Context, req *pubsubpb.PullRequest) (*pubsubpb.PullResponse, error) {
	l, err := s.broker.backlog(req.Subscription)
	if err != nil {
		return nil, err
	}
	req.Subscription = l.name
	return l.pull(ctx, req)
}

func (l *backlog) pull(ctx context.Context, req *pubsubpb.PullRequest) (*pubsubpb.PullResponse, error) {
	l.pulling.Lock()
	defer l.pulling.Unlock()
	batch, err := l.fake.GServer.Pull(ctx, req)
	return proto.CloneOf(batch), err
}

func (s *subscriber) Acknowledge(ctx context.Context, req *pubsubpb.AcknowledgeRequest) (*emptypb.Empty, error) {
	l, err := s.broker.backlog(req.Subscription)
	if err != nil {
		return nil, err
	}
	req.Subscription = l.name
	return l.fake.GServer.Acknowledge(ctx, req)
}

func (s *subscriber) ModifyAckDeadline(ctx context.Context, req *pubsubpb.ModifyAckDeadlineRequest) (*emptypb.Empty, error) {
	l, err := s.broker.backlog(req.Subscription)
	if err != nil {
		return nil, err
	}
	req.Subscription = l.name
	return l.fake.GServer.ModifyAckDeadline(ctx, req)
}

// StreamingPull is built on pstest's Pull. Its own streams hand over a message
// or so every 10 ms, and outlive their subscription.
func (s *subscriber) StreamingPull(stream pubsubpb.Subscriber_StreamingPullServer) error {
	first, err := stream.Recv()
	if err != nil {
		return err
	}
	l, err := s.broker.backlog(first.Subscription)
	if err != nil {
		return err
	}
	ended, pinged := make(chan error, 1), make(chan struct{}, 1)
	go func() { ended <- l.listen(stream, pinged) }()
	for {
		// Without ReturnImmediately, an empty backlog is not looked at again for half a second.
		batch, err := l.pull(stream.Context(), &pubsubpb.PullRequest{Subscription: l.name, MaxMessages: 500, ReturnImmediately: true})
		if err != nil {
			return err
		}
		if len(batch.ReceivedMessages) > 0 {
			if err := stream.Send(&pubsubpb.StreamingPullResponse{ReceivedMessages: batch.ReceivedMessages}); err != nil {
				return errors.Join(err, l.release(batch.ReceivedMessages))
			}
			continue
		}
		select {
		case err := <-ended:
			return err
		case <-l.gone:
			return errNoSubscription(l.name)
		case <-pinged:
			if err := stream.Send(&pubsubpb.StreamingPullResponse{}); err != nil {
				return err
			}
		case <-l.arrived:
		case <-time.After(100 * time.Millisecond): // for leases that run out
		}
	}
}

// release ends the leases of messages that never reached a subscriber.
func (l *backlog) release(messages []*pubsubpb.ReceivedMessage) error {
	request := &pubsubpb.ModifyAckDeadlineRequest{Subscription: l.name}
	for _, m := range messages {
		request.AckIds = append(request.AckIds, m.AckId)
	}
	_, err := l.fake.GServer.ModifyAckDeadline(context.Background(), request)
	return err
}

// listen applies what a subscriber says on its stream, and signals each request,
// since the client drops a stream that does not answer its keep-alives.
func (l *backlog) listen(stream pubsubpb.Subscriber_StreamingPullServer, pinged chan<- struct{}) error {
	for {
		req, err := stream.Recv()
		if errors.Is(err, io.EOF) {
			return nil
		} else if err != nil {
			return err
		}
		if len(req.ModifyDeadlineAckIds) != len(req.ModifyDeadlineSeconds) {
			return status.Error(codes.InvalidArgument, "Each ack id needs one deadline.")
		}
		if _, err := l.fake.GServer.Acknowledge(stream.Context(), &pubsubpb.AcknowledgeRequest{Subscription: l.name, AckIds: req.AckIds}); err != nil {
			return err
		}
		for i, id := range req.ModifyDeadlineAckIds {
			lease := &pubsubpb.ModifyAckDeadlineRequest{Subscription: l.name, AckIds: []string{id}, AckDeadlineSeconds: req.ModifyDeadlineSeconds[i]}
			if _, err := l.fake.GServer.ModifyAckDeadline(stream.Context(), lease); err != nil {
				return err
			}
		}
		select {
		case pinged <- struct{}{}:
		default:
		}
	}
}

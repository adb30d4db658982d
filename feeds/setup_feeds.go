package feeds

import (
	"context"
	"slices"
	"strings"

	"cloud.google.com/go/asset/apiv1/assetpb"
	"google.golang.org/protobuf/types/known/fieldmaskpb"

	"github.com/holdfast-gcp/holdfast/engine"
	"github.com/holdfast-gcp/holdfast/internal/gcp"
)

// assetFeed is one of the two that a scope needs, since a feed has one content type.
type assetFeed struct {
	suffix  string
	content assetpb.ContentType
}

var (
	resourceFeed = assetFeed{"-resources", assetpb.ContentType_RESOURCE}
	policyFeed   = assetFeed{"-policies", assetpb.ContentType_IAM_POLICY}
)

func (f assetFeed) name(scope, wiring string) string { return scope + "/feeds/" + wiring + f.suffix }

func (j *job) feedInspector(feed assetFeed) func(context.Context) (*flaw, error) {
	return func(ctx context.Context) (*flaw, error) { return j.inspectFeed(ctx, feed) }
}

func (j *job) inspectFeed(ctx context.Context, feed assetFeed) (*flaw, error) {
	scope, err := j.scopeByNumber(ctx)
	if err != nil {
		return nil, err
	}
	want := &assetpb.Feed{
		AssetTypes:  j.AssetTypes,
		ContentType: feed.content,
		FeedOutputConfig: &assetpb.FeedOutputConfig{Destination: &assetpb.FeedOutputConfig_PubsubDestination{
			PubsubDestination: &assetpb.PubsubDestination{Topic: j.topic()},
		}},
	}
	live, err := j.assets.GetFeed(ctx, &assetpb.GetFeedRequest{Name: feed.name(scope, j.Name)})
	if err = gcp.Classify(err); engine.ClassOf(err) == engine.NotFound {
		return &flaw{absent: true, mend: func(ctx context.Context) error {
			_, err := j.assets.CreateFeed(ctx, &assetpb.CreateFeedRequest{Parent: scope, FeedId: j.Name + feed.suffix, Feed: want})
			return gcp.Classify(err)
		}}, nil
	} else if err != nil {
		return nil, err
	}

	var diff differences
	diff.note(!slices.Equal(sortedSet(live.GetAssetTypes()), j.AssetTypes), "asset_types", "it watches other asset types")
	diff.note(live.GetContentType() != feed.content, "content_type", "its content type is "+live.GetContentType().String())
	topic := live.GetFeedOutputConfig().GetPubsubDestination().GetTopic()
	diff.note(topic != j.topic(), "feed_output_config.pubsub_destination.topic", "it publishes to "+topic)
	diff.note(live.GetCondition().GetExpression() != "", "condition", "a condition holds messages back")
	return diff.flaw(func(ctx context.Context) error {
		want.Name = live.GetName()
		_, err := j.assets.UpdateFeed(ctx, &assetpb.UpdateFeedRequest{Feed: want, UpdateMask: &fieldmaskpb.FieldMask{Paths: diff.fields}})
		return gcp.Classify(err)
	}), nil
}

// scopeByNumber returns the scope as Cloud Asset names it.
func (j *job) scopeByNumber(ctx context.Context) (string, error) {
	project, ok := strings.CutPrefix(j.Scope, "projects/")
	if !ok {
		return j.Scope, nil
	}
	number, err := j.client.ProjectNumber(ctx, project)
	return "projects/" + number, err
}

// differences gathers an update mask, and its reasons in words.
type differences struct{ fields, problems []string }

func (d *differences) note(differs bool, field, problem string) {
	if differs {
		d.fields, d.problems = append(d.fields, field), append(d.problems, problem)
	}
}

func (d *differences) flaw(mend func(context.Context) error) *flaw {
	if len(d.fields) == 0 {
		return nil
	}
	return &flaw{problem: strings.Join(d.problems, ", and "), mend: mend}
}

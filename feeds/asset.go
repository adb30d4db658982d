package feeds

import (
	"cmp"

	"github.com/holdfast-gcp/holdfast/engine"
)

// temporalAsset is the part of a Cloud Asset feed's message that names what changed.
type temporalAsset struct {
	Asset      assetHeader `json:"asset"`
	PriorAsset assetHeader `json:"priorAsset"`
	Deleted    bool        `json:"deleted"`
	Window     struct {
		StartTime timestamp `json:"startTime"`
	} `json:"window"`
}

type assetHeader struct {
	Name       engine.Name `json:"name"`
	AssetType  string      `json:"assetType"`
	UpdateTime timestamp   `json:"updateTime"`
	Resource   present     `json:"resource"`
	IAMPolicy  present     `json:"iamPolicy"`
}

func (t *temporalAsset) notice() (notice, outcome) {
	var content aspect
	if t.Asset.Resource || t.PriorAsset.Resource {
		content |= ofResource
	}
	if t.Asset.IAMPolicy || t.PriorAsset.IAMPolicy {
		content |= ofPolicy
	}
	changed := content
	// A cleared policy may have content on neither side.
	if t.Deleted || content == 0 {
		changed = ofBoth
	}
	names := spellings(cmp.Or(t.Asset.Name, t.PriorAsset.Name), changed)
	if names == nil {
		return notice{}, malformed
	}
	return notice{
		assetType: cmp.Or(t.Asset.AssetType, t.PriorAsset.AssetType),
		hint: engine.Hint{
			Names: names,
			// A policy feed also says "deleted" when the last grant goes.
			Deleted: t.Deleted && content != ofPolicy,
			Layer:   engine.AssetFeed,
			Changed: cmp.Or(t.Window.StartTime, t.Asset.UpdateTime).Time,
		},
	}, actionable
}

package sim

// PublishPart tells the feeds of a change to something that is stored within r
// but is an asset of its own. assetName is a template, as in a Collection.
func (c *Call) PublishPart(r *Resource, assetType, assetName string, data Object) {
	col, part := *r.Collection, r.Clone()
	col.Asset, col.AssetName = assetType, assetName
	part.Collection, part.Data = &col, data
	c.publishResource(part, part)
}

package sim

import "time"

// Message is a Pub/Sub message.
type Message struct {
	Data       []byte
	Attributes map[string]string
}

// Broker carries messages to subscribers. The cloud is not locked when it is called.
type Broker interface {
	// Deliver adds a message to a subscription's backlog.
	Deliver(subscription string, data []byte, attributes map[string]string)
	// Remove tells that a subscription has been deleted.
	Remove(subscription string)
}

// export publishes for a feed or a sink, if the publisher has been granted that.
func (c *Call) export(topicName, publisher string, dropChance float64, m Message) {
	topic := c.Find("pubsub", topicName)
	if topic == nil || c.cloud.broker == nil {
		return
	}
	const role = "roles/pubsub.publisher"
	if !c.holds(topic, publisher, role) && !c.holds(c.Find(resourceManager, topic.scope()), publisher, role) {
		return
	}
	faults := c.cloud.faults
	if faults.chance(faults.Messages.Drop) || faults.chance(dropChance) {
		return
	}
	copies := 1
	if faults.chance(faults.Messages.Repeat) {
		copies++
	}
	for range copies {
		if delay := faults.Messages.Delay + time.Duration(faults.random.Float64()*float64(faults.Messages.Jitter)); delay > 0 {
			c.cloud.later(delay, func() { c.Publish(topic, m) })
		} else {
			c.Publish(topic, m)
		}
	}
}

// Publish hands messages to every subscription of a topic.
func (c *Call) Publish(topic *Resource, messages ...Message) {
	for _, r := range c.Referrers(topic) {
		if r.Collection.schema != "Subscription" || r.Data.Bool("detached") || c.Canonical("pubsub", r.Data.Str("topic")) != topic.Name {
			continue
		}
		c.WithBroker(func(broker Broker) {
			for _, m := range messages {
				broker.Deliver(r.Name, m.Data, m.Attributes)
			}
		})
	}
}

// WithBroker calls f once the cloud is unlocked, if there is a broker.
func (c *Call) WithBroker(f func(Broker)) {
	if broker := c.cloud.broker; broker != nil {
		c.cloud.outbox = append(c.cloud.outbox, func() { f(broker) })
	}
}

// Subscription returns the canonical name of a subscription, if it exists.
func (cloud *Cloud) Subscription(name string) (string, bool) {
	cloud.mu.Lock()
	defer cloud.mu.Unlock()
	r := cloud.ownCall().Find("pubsub", name)
	if r == nil || r.Collection.schema != "Subscription" {
		return "", false
	}
	return r.Name, true
}

// Publish sends a message to a topic, as it is and whatever the faults.
func (cloud *Cloud) Publish(topic string, m Message) error {
	cloud.mu.Lock()
	defer cloud.unlock()
	c := cloud.ownCall()
	r := c.Find("pubsub", topic)
	if r == nil || r.Collection.schema != "Topic" {
		return notFound("pubsub", topic)
	}
	c.Publish(r, m)
	return nil
}

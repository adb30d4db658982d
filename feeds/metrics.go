package feeds

import (
	"fmt"

	"github.com/prometheus/client_golang/prometheus"
)

// Values of the asset_type label that are not asset types.
const (
	auditEntries = "audit_log"
	otherTypes   = "other"
)

type metrics struct {
	messages   *prometheus.CounterVec
	lag        *prometheus.HistogramVec
	up, silent *prometheus.GaugeVec
}

func newMetrics() *metrics {
	return &metrics{
		messages: prometheus.NewCounterVec(prometheus.CounterOpts{
			Name: "holdfast_feed_messages_total",
			Help: "Messages received, by what became of them.",
		}, []string{"subscription", "outcome"}),
		lag: prometheus.NewHistogramVec(prometheus.HistogramOpts{
			Name: "holdfast_feed_lag_seconds",
			Help: "Time from a change in the cloud to the arrival of its message.",
			// Google documents lags of up to days.
			Buckets: []float64{1, 5, 15, 60, 300, 600, 3600, 6 * 3600, 24 * 3600},
		}, []string{"asset_type"}),
		up: prometheus.NewGaugeVec(prometheus.GaugeOpts{
			Name: "holdfast_feed_up",
			Help: "1 while Pub/Sub serves the subscription.",
		}, []string{"subscription"}),
		silent: prometheus.NewGaugeVec(prometheus.GaugeOpts{
			Name: "holdfast_feed_silent",
			Help: "1 while the subscription fails to echo holdfast's own writes.",
		}, []string{"subscription"}),
	}
}

func (m *metrics) register(registerer prometheus.Registerer) error {
	if registerer == nil {
		return nil
	}
	for _, collector := range []prometheus.Collector{m.messages, m.lag, m.up, m.silent} {
		if err := registerer.Register(collector); err != nil {
			return fmt.Errorf("registering the metrics of the feeds: %w", err)
		}
	}
	return nil
}

// messagesOf starts every counter at zero, so that a first increase shows as one.
func (m *metrics) messagesOf(subscription string) map[outcome]prometheus.Counter {
	counters := map[outcome]prometheus.Counter{}
	for _, outcome := range outcomes {
		counters[outcome] = m.messages.WithLabelValues(subscription, string(outcome))
	}
	return counters
}

// Package feeds hears of changes in Google Cloud through Pub/Sub.
//
// A [Receiver] turns Cloud Asset feed messages and Admin Activity audit entries
// into hints for the engine. A hint only names a resource, so nothing here knows
// a kind, and nothing that a message says is trusted.
//
// [Setup] creates the topic, subscription, feeds, log sink and grants that
// produce those messages, and [Check] says what is wrong with them.
package feeds

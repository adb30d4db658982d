// Package services declares what the API tables do not say about Google's
// services: defaults, validation, references, custom verbs and asset names.
// Each file registers its own collections, so importing the package is enough.
package services

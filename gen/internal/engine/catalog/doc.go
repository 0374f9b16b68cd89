// Package catalog lists what the linked releases have: kinds with their fields, values and defaults, and programs
// with their flags and feature gates. It is plain data, which `make generate` derives from upstream's types, from
// real admission, and from the programs' own flag sets.
//
// The descriptions in generated/ are those of Kubernetes and Karmada, Copyright The Kubernetes Authors and
// The Karmada Authors, Apache License 2.0.
package catalog

//go:generate go run ./derive
//go:generate go run ./derive/karmada
//go:generate go run ./derive/kubernetes

//go:build tools

// Package tools keeps modules in go.mod that no docproof package imports.
//
// k8s.io/kubernetes requires its staging modules at v0.0.0, which does not exist. Unless go.mod
// pins every one of them, `go list -m all` fails and editors fail with it. The commands below
// are also the control plane that `make live` builds.
package tools

import (
	_ "github.com/karmada-io/karmada/cmd/aggregated-apiserver/app"
	_ "github.com/karmada-io/karmada/cmd/controller-manager/app"
	_ "github.com/karmada-io/karmada/cmd/scheduler/app"
	_ "github.com/karmada-io/karmada/cmd/webhook/app"
	_ "go.etcd.io/etcd/server/v3/etcdmain"
	_ "k8s.io/cri-api/pkg/errors"
	_ "k8s.io/cri-client/pkg/util"
	_ "k8s.io/kube-proxy/config/v1alpha1"
	_ "k8s.io/kubernetes/cmd/kube-apiserver/app"
	_ "k8s.io/kubernetes/cmd/kube-controller-manager/app"
	_ "k8s.io/kubernetes/cmd/kube-scheduler/app"
	_ "k8s.io/sample-apiserver/pkg/apis/wardle"
)

package kustomization

import "errors"

// Build fails in a browser, whose engine kustomize would make too large to download.
func Build(string, Files) (string, error) {
	return "", errors.New("kustomize does not run in a browser")
}

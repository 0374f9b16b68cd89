// Package english keeps kubectl from translating its messages by the process's locale. kubectl's packages ask for their
// texts as they are initialised, and Go initialises this one before them, since its path sorts first.
package english

import "k8s.io/kubectl/pkg/util/i18n"

func init() {
	_ = i18n.SetLoadTranslationsFunc(func() error { return nil }) // it fails only if they are loaded, which a test rules out
}

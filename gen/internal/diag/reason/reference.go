package reason

// The reasons about what prose says of fields, flags and gates.
var (
	// UnknownKind is a path in a code span that no known kind has, where nothing ties it to one. It is most often a field
	// of a kind with no CRD. Add the CRD under `crds` in docproof.yaml, or name the kind, as in "`.spec.replicas` of a Deployment".
	UnknownKind = define("unknown-kind", "no kind that docproof knows has %s, and the text does not say whose it is",
		"it is not clear which kind of object has this field")
	// UnknownProgram is a feature gate that Kubernetes and Karmada lack, where nothing ties it to one of their programs. It is
	// another project's, or has been removed. If it is Kubernetes' or Karmada's, name the program in the sentence.
	UnknownProgram = define("unknown-program", "no program that docproof knows has the feature gate %s, and the text does not say whose it is",
		"it is not clear which program has this feature gate")
	// NoDefault is a stated default of a field or a flag that admission and the flag set leave empty, and whose description
	// gives none. A controller may apply one, which docproof cannot see.
	NoDefault = define("no-default", "nothing that docproof runs or reads gives %s a default",
		"neither the API server nor the program's flags give this default")
	// UnclearSubject is a stated default for a name that several fields have, or that may be a Helm value or a field of a kind
	// with no CRD. Write the field's whole path.
	UnclearSubject = define("unclear-subject", "it is not clear which %s the default is given for",
		"it is not clear which field the default is given for")
)

// Package kubectl runs the subcommands of kubectl and karmadactl, as upstream wrote them, against servers in memory. It
// cuts what they print into values, and says of each whether it is determined, free or unknown.
//
// Running a command:
//
//	cmdline/         reads a command line, and lists what may run
//	session.go       what lasts from one command to the next
//	run.go           one command, from its words to its reply
//	invoke.go        upstream's subcommands, kept from exiting by process.go and from waiting by waiting.go
//	karmadactl.go    those of karmadactl, which keep state in package variables
//	factory.go       their clients and manifests, in place of a kubeconfig and files
//	unexported.go    all that reaches into upstream's unexported parts
//	controlplane.go  what Karmada's control plane has besides the objects of its storage
//	names.go         the generated names that a page has from its own cluster
//
// Reading its output:
//
//	seen.go          the objects that the servers have shown it
//	lines.go         replies and errors; table.go, template.go, describe.go, events.go and drain.go the other forms
//	subject.go       which object a row, a line or an item is about
//	mask.go          which values are free
//	sample.go        what one run prints for them
//	order.go         which may change places
//	known.go         which are unknown, with columns.go
//	capacity.go      which turn on the room in Karmada's clusters
package kubectl

//go:generate go run ./derive

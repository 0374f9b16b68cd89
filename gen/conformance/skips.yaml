# The examples that have no answer to compare. A run fails if it skips any other, and if one of these is compared.
# A reason stands for any message that contains it.

# A page has one line for each of its examples that is skipped.
pages:
  content/guide/custom-kinds.md:
    - no API sets its count
    - no API sets its count
    - no object is judged by both engines
    - no object is judged by both engines
  # It is also run with a quarter of an hour between its commands, and a real cluster's clock cannot be moved.
  content/guide/taints.md:
    - a step on a plain cluster is no command

# A random example of any seed may be skipped for these reasons. Each names one that is, and every run includes it.
random: []
maxRandomPercent: 6

# On a plain cluster each command is compared. A reply may be skipped for these reasons, and the rest of its example still counts.
replies:
  - its column CPU and its column MEMORY are not simulated
  - its column STATUS is not simulated
  - of its events, only the scheduler's and the workload controllers' are checked
  - "{.metadata.finalizers} reads a field that is not simulated"
  - "{.status.conditions[0].message} reads a field that is not simulated"
maxReplyPercent: 5

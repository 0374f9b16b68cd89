# Both hooks check all that git tracks, since changing or deleting one YAML file can make other pages wrong.
- id: docproof
  name: docproof
  description: Verify the examples in the docs. Builds docproof once, which takes minutes.
  language: golang
  entry: docproof check --tracked
  always_run: true
  pass_filenames: false
- id: docproof-system
  name: docproof
  description: Verify the examples in the docs, with the docproof on PATH.
  language: system
  entry: docproof check --tracked
  always_run: true
  pass_filenames: false

# Both hooks check the whole project, since a change to one YAML file can make other pages wrong.
- id: docproof
  name: docproof
  description: Verify the examples in the docs. Builds docproof once, which takes minutes.
  language: golang
  entry: docproof check
  files: (?i)\.(mdx?|ya?ml)$
  pass_filenames: false
- id: docproof-system
  name: docproof
  description: Verify the examples in the docs, with the docproof on PATH.
  language: system
  entry: docproof check
  files: (?i)\.(mdx?|ya?ml)$
  pass_filenames: false

# yaml-language-server: $schema=content/docproof.schema.json
version: 1
content: [content, examples]
exclude: [content/schema.go]
site:
  title: docproof

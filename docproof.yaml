# yaml-language-server: $schema=content/docproof.schema.json
version: 1
content: [content, examples]
site:
  title: docproof

# docproof adds the title, the base URL and the parameters in gen/internal/output/site/stage.go.
locale: en
disableKinds: [taxonomy, term, rss]
disablePathToLower: true
disableHugoGeneratorInject: true
security:
  # Pages arrive as HTML that docproof has rendered and made safe.
  allowContent: ["^text/html$"]
  exec: {allow: none}
  funcs: {getenv: none}
  http: {urls: none, methods: none}

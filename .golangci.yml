version: "2"
run:
  timeout: 30m
linters:
  default: standard
  enable:
    - bodyclose
    - copyloopvar
    - depguard
    - errorlint
    - gocritic
    - misspell
    - nilerr
    - nolintlint
    - revive
    - testifylint
    - unconvert
  settings:
    depguard:
      rules:
        upstream-stays-in-the-engine:
          files: ["**/gen/internal/**", "**/gen/cmd/docproof/**", "!**/gen/internal/engine/**"]
          deny:
            - {pkg: github.com/karmada-io/karmada, desc: only the engine imports Karmada}
            - {pkg: k8s.io/kubernetes, desc: only the engine imports Kubernetes internals}
        hugo-stays-in-site:
          files: ["**/gen/internal/**", "**/gen/cmd/docproof/**", "!**/gen/internal/output/site/**"]
          deny:
            - {pkg: github.com/gohugoio/hugo, desc: only the site imports Hugo}
  exclusions:
    presets: [std-error-handling]
formatters:
  enable: [gofmt]

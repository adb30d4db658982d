version: "2"

linters:
  default: standard
  enable:
    - bodyclose
    - copyloopvar
    - depguard
    - errorlint
    - misspell
    - nolintlint
    - revive
    - unconvert
    - usestdlibvars
  settings:
    # The import lines of docs/architecture.md.
    depguard:
      rules:
        engine:
          files: ["**/engine/**", "!$test"]
          deny:
            - { pkg: github.com/holdfast-gcp/holdfast, desc: the engine declares what it needs }
            - { pkg: net/http, desc: the engine knows no HTTP }
            - { pkg: cloud.google.com, desc: the engine knows no cloud }
        adapters:
          files: ["**/adapters/**", "!$test"]
          deny:
            - { pkg: github.com/holdfast-gcp/holdfast/feeds, desc: the commands join them }
            - { pkg: github.com/holdfast-gcp/holdfast/state, desc: the commands join them }
            - { pkg: github.com/holdfast-gcp/holdfast/sandbox, desc: the controller holds no simulator }
        feeds:
          files: ["**/feeds/**", "!$test"]
          deny:
            - { pkg: github.com/holdfast-gcp/holdfast/adapters, desc: the commands join them }
            - { pkg: github.com/holdfast-gcp/holdfast/state, desc: the commands join them }
            - { pkg: github.com/holdfast-gcp/holdfast/sandbox, desc: the controller holds no simulator }
        state:
          files: ["**/state/**", "!$test"]
          deny:
            - { pkg: github.com/holdfast-gcp/holdfast/adapters, desc: the commands join them }
            - { pkg: github.com/holdfast-gcp/holdfast/feeds, desc: the commands join them }
            - { pkg: github.com/holdfast-gcp/holdfast/sandbox, desc: the controller holds no simulator }
        sandbox:
          files: ["**/sandbox/**"]
          deny:
            - { pkg: github.com/holdfast-gcp/holdfast/adapters, desc: a simulator that knew the declarations would agree with their mistakes }
        controller:
          files: ["**/cmd/holdfast/**", "**/internal/cli/**", "!$test"]
          deny:
            - { pkg: github.com/holdfast-gcp/holdfast/sandbox, desc: the controller holds no simulator }
    misspell:
      ignore-rules: [cancelled]
  exclusions:
    presets: [std-error-handling]

formatters:
  enable: [gofmt]

issues:
  max-issues-per-linter: 0
  max-same-issues: 0

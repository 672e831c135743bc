version: "2"

linters:
  default: none
  enable: [depguard, errcheck, govet, ineffassign, misspell, revive, staticcheck, unused]
  settings:
    errcheck:
      # These change their receiver, and return it only so that calls can be chained.
      exclude-functions: ["(*lakescript/engine/sqlerr.Error).At", "(*lakescript/engine/sqlerr.Error).Hint"]
    misspell:
      ignore-rules: [ect] # a time zone
    # Imports run one way: cmd > kernel > session > engine > arrowtable.
    depguard:
      rules:
        cmd:
          files: ["${config-path}/cmd/**"]
          deny:
            - {pkg: lakescript/engine, desc: reach the engine through session}
        kernel:
          files: ["${config-path}/kernel/**"]
          deny:
            - {pkg: lakescript/cmd, desc: imports run downwards}
            - {pkg: lakescript/engine, desc: reach the engine through session}
        session:
          files: ["${config-path}/session/**"]
          deny:
            - {pkg: lakescript/cmd, desc: imports run downwards}
            - {pkg: lakescript/kernel, desc: imports run downwards}
        engine:
          files: ["${config-path}/engine/**"]
          deny:
            - {pkg: lakescript/cmd, desc: imports run downwards}
            - {pkg: lakescript/kernel, desc: imports run downwards}
            - {pkg: lakescript/session, desc: imports run downwards}
        arrowtable:
          files: ["${config-path}/arrowtable/**"]
          deny:
            - {pkg: lakescript/cmd, desc: imports run downwards}
            - {pkg: lakescript/kernel, desc: imports run downwards}
            - {pkg: lakescript/session, desc: imports run downwards}
            - {pkg: lakescript/engine, desc: imports run downwards}
  exclusions:
    presets: [std-error-handling]

formatters:
  enable: [gofmt]

issues:
  max-issues-per-linter: 0
  max-same-issues: 0

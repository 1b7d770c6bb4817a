version: "2"
run:
  timeout: 15m
linters:
  enable: [depguard, errorlint, misspell, nolintlint, unconvert, unparam]
  exclusions:
    presets: [std-error-handling]
    rules:
      # A package's external tests may use what is built on it.
      - {path: _test\.go, linters: [depguard]}
      # The engine's errors are in LLDB's words, capitals and full stops included.
      - {path: "^inspect/[^/]*\\.go$", text: ST1005}
  settings:
    misspell:
      mode: restricted
    depguard:
      # The import order: each rule lists what a layer may use of rtdb.
      rules:
        heap:
          list-mode: lax
          files: ["${base-path}/heap/**"]
          deny: [{pkg: rtdb/, desc: it is lower in the import order}]
        arch:
          list-mode: lax
          files: ["${base-path}/arch/**"]
          allow: [rtdb/heap, rtdb/arch]
          deny: [{pkg: rtdb/, desc: it is lower in the import order}]
        layout:
          list-mode: lax
          files: ["${base-path}/layout/**"]
          allow: [rtdb/heap, rtdb/arch]
          deny: [{pkg: rtdb/, desc: it is lower in the import order}]
        machine:
          list-mode: lax
          files: ["${base-path}/internal/machine/**"]
          allow: [rtdb/heap, rtdb/arch, rtdb/layout]
          deny: [{pkg: rtdb/, desc: it is lower in the import order}]
        messenger:
          list-mode: lax
          files: ["${base-path}/internal/messenger/**"]
          allow: [rtdb/heap, rtdb/arch, rtdb/layout, rtdb/internal/machine]
          deny: [{pkg: rtdb/, desc: it is lower in the import order}]
        runtime:
          list-mode: lax
          files: ["${base-path}/runtime/**"]
          allow: [rtdb/heap, rtdb/arch, rtdb/layout, rtdb/internal/machine, rtdb/internal/messenger]
          deny: [{pkg: rtdb/, desc: it is lower in the import order}]
        front-end:
          list-mode: lax
          files: ["${base-path}/internal/source/**", "${base-path}/internal/header/**", "${base-path}/internal/token/**", "${base-path}/internal/ast/**", "${base-path}/internal/preprocess/**", "${base-path}/internal/parse/**", "${base-path}/internal/ir/**", "${base-path}/internal/check/**", "${base-path}/internal/project/**"]
          allow: [rtdb/heap, rtdb/arch, rtdb/layout, rtdb/internal/source, rtdb/internal/header, rtdb/internal/token, rtdb/internal/ast, rtdb/internal/preprocess, rtdb/internal/parse, rtdb/internal/ir, rtdb/internal/check, rtdb/internal/project]
          deny: [{pkg: rtdb/, desc: it is lower in the import order}]
        sdk:
          list-mode: lax
          files: ["${base-path}/internal/sdk/**"]
          allow: [rtdb/heap, rtdb/arch, rtdb/layout, rtdb/internal/machine, rtdb/internal/messenger, rtdb/runtime, rtdb/internal/source, rtdb/internal/header, rtdb/internal/token, rtdb/internal/ast, rtdb/internal/preprocess, rtdb/internal/parse, rtdb/internal/ir, rtdb/internal/check, rtdb/internal/project, rtdb/internal/sdk]
          deny: [{pkg: rtdb/, desc: it is lower in the import order}]
        internal:
          list-mode: lax
          files: ["${base-path}/internal/**"]
          allow: [rtdb/heap, rtdb/arch, rtdb/layout, rtdb/runtime, rtdb/internal]
          deny: [{pkg: rtdb/, desc: it is lower in the import order}]
        engine:
          list-mode: lax
          files: ["${base-path}/inspect/*.go"]
          allow: [rtdb/heap, rtdb/arch, rtdb/layout, rtdb/runtime, rtdb/internal]
          deny: [{pkg: rtdb/, desc: it is lower in the import order}]
formatters:
  enable: [gofmt]
issues:
  max-issues-per-linter: 0
  max-same-issues: 0

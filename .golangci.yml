version: "2"
run:
  timeout: 15m
linters:
  enable: [depguard, errorlint, forbidigo, gocritic, lll, misspell, nolintlint, unconvert, unparam]
  exclusions:
    presets: [std-error-handling]
    rules:
      # A package's external tests may use what is built on it.
      - {path: _test\.go, linters: [depguard, forbidigo]}
      # Only code that is given a reader is held to it.
      - {path-except: "^inspect/(view|value|leaks)/", linters: [forbidigo]}
      # The engine's errors are in LLDB's words, capitals and full stops included.
      - {path: "^inspect/((control|value|internal/[a-z]+)/)?[^/]*\\.go$", text: ST1005}
  settings:
    lll: {line-length: 120, tab-width: 4}
    forbidigo:
      # A reader hands out the process's own frames, threads and modules. These are their ways to change it.
      analyze-types: true
      forbid:
        - pattern: ^machine\.(Frame\.(M|Set|SetBool|Return|Jump|Local)|Thread\.TimeOut|Section\.Alloc|Function\.Call)$
          msg: a view only reads
        - pattern: ^(messenger\.Set\.OnSend|inspect\.Debugger\.(WriteMemory|Assign))$
          msg: a view only reads
    gocritic:
      disable-all: true
      # initClause keeps effects out of the headers of if and switch.
      enabled-checks: [initClause, dupBranchBody, dupCase, dupSubExpr, elseif, offBy1, sloppyLen, unslice]
    misspell:
      mode: restricted
    depguard:
      # The import order: each rule lists what a layer may use of rtdb.
      rules:
        heap:
          list-mode: lax
          files: ["${base-path}/cause/**", "${base-path}/heap/**"]
          deny: [{pkg: rtdb/, desc: it is lower in the import order}]
        arch:
          list-mode: lax
          files: ["${base-path}/arch/**"]
          allow: [rtdb/internal/host, rtdb/internal/pick, rtdb/internal/plural, rtdb/heap, rtdb/arch]
          deny: [{pkg: rtdb/, desc: it is lower in the import order}]
        layout:
          list-mode: lax
          files: ["${base-path}/layout/**"]
          allow: [rtdb/internal/host, rtdb/internal/pick, rtdb/internal/plural, rtdb/heap, rtdb/arch]
          deny: [{pkg: rtdb/, desc: it is lower in the import order}]
        machine:
          list-mode: lax
          files: ["${base-path}/machine/**"]
          allow: [rtdb/internal/host, rtdb/internal/pick, rtdb/internal/plural, rtdb/heap, rtdb/arch, rtdb/layout]
          deny: [{pkg: rtdb/, desc: it is lower in the import order}]
        messenger:
          list-mode: lax
          files: ["${base-path}/runtime/messenger/**"]
          allow: [rtdb/internal/host, rtdb/internal/pick, rtdb/internal/plural, rtdb/heap, rtdb/arch, rtdb/layout, rtdb/machine]
          deny: [{pkg: rtdb/, desc: it is lower in the import order}]
        runtime:
          list-mode: lax
          files: ["${base-path}/runtime/**", "!$test"]
          allow: [rtdb/internal/host, rtdb/internal/pick, rtdb/internal/plural, rtdb/heap, rtdb/arch, rtdb/layout, rtdb/machine, rtdb/runtime/messenger]
          deny: [{pkg: rtdb/, desc: it is lower in the import order}]
        front-end:
          list-mode: lax
          files: ["${base-path}/internal/compiler/**", "${base-path}/internal/project/**"]
          allow: [rtdb/internal/host, rtdb/internal/pick, rtdb/internal/plistfile, rtdb/internal/plural, rtdb/cause, rtdb/heap, rtdb/arch, rtdb/layout, rtdb/internal/compiler, rtdb/internal/project]
          deny: [{pkg: rtdb/, desc: it is lower in the import order}]
        sdk:
          list-mode: lax
          files: ["${base-path}/internal/sdk/**"]
          allow: [rtdb/internal/host, rtdb/internal/pick, rtdb/internal/plistfile, rtdb/internal/plural, rtdb/heap, rtdb/arch, rtdb/layout, rtdb/machine, rtdb/runtime, rtdb/internal/compiler, rtdb/internal/project, rtdb/internal/image/metadata, rtdb/internal/sdk]
          deny: [{pkg: rtdb/, desc: it is lower in the import order}]
        internal:
          list-mode: lax
          files: ["${base-path}/internal/**"]
          allow: [rtdb/cause, rtdb/heap, rtdb/arch, rtdb/layout, rtdb/machine, rtdb/runtime, rtdb/internal]
          deny: [{pkg: rtdb/, desc: it is lower in the import order}]
        value:
          list-mode: lax
          files: ["${base-path}/inspect/value/**"]
          allow: [rtdb/heap, rtdb/arch, rtdb/layout, rtdb/machine, rtdb/runtime, rtdb/internal, rtdb/inspect/internal/endian]
          deny: [{pkg: rtdb/, desc: it is lower in the import order}]
        control:
          list-mode: lax
          files: ["${base-path}/inspect/control/**"]
          allow: [rtdb/heap, rtdb/arch, rtdb/layout, rtdb/machine, rtdb/runtime, rtdb/internal, rtdb/inspect/internal/endian, rtdb/inspect/value]
          deny: [{pkg: rtdb/, desc: it is lower in the import order}]
        engine:
          list-mode: lax
          files: ["${base-path}/inspect/*.go", "${base-path}/inspect/internal/expression/**", "${base-path}/inspect/internal/narration/**"]
          allow: [rtdb/cause, rtdb/heap, rtdb/arch, rtdb/layout, rtdb/machine, rtdb/runtime, rtdb/internal, rtdb/inspect/internal, rtdb/inspect/value, rtdb/inspect/control]
          deny: [{pkg: rtdb/, desc: it is lower in the import order}]
formatters:
  enable: [gofmt]
issues:
  max-issues-per-linter: 0
  max-same-issues: 0

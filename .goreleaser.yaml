version: 2
project_name: lab
before:
  hooks:
    # The engine of `lab site`, with the script that this toolchain runs it with.
    - env GOOS=js GOARCH=wasm go build -trimpath -buildvcs=true "-ldflags=-s -w" -o .engine/lab.wasm ./cmd/wasm
    - sh -c 'install -m 644 "$(go env GOROOT)/lib/wasm/wasm_exec.js" .engine/'
builds:
  - main: ./cmd/lab
    binary: lab
    env: [CGO_ENABLED=0]
    flags: [-trimpath, -buildvcs=true]
    ldflags: [-s -w]
    goos: [linux, darwin, windows]
    goarch: [amd64, arm64]
archives:
  - formats: [tar.gz]
    format_overrides:
      - {goos: windows, formats: [zip]}
    files: [LICENSE, README.md, CHANGELOG.md, docs, examples, {src: .engine/*, strip_parent: true}]
checksum:
  name_template: checksums.txt

#!/usr/bin/env bash
# The steps of a release, kept out of the workflow so that they can be run and tested anywhere.
#
# usage: release.sh archive EXECUTABLE TARGET DIR   packs an executable for install.sh
#        release.sh seal DIR URL                    adds install.sh, pointed at URL, and the sums
#        release.sh smoke EXECUTABLE                tries an executable outside the checkout

set -euo pipefail
root=$(cd "$(dirname "$0")/.." && pwd)

archive() {
  mkdir -p "$3"
  tar -czf - -C "$(dirname "$1")" "$(basename "$1")" -C "$root" LICENSE >"$3/agentproof-$2.tar.gz"
}

seal() {
  [[ $2 =~ ^[A-Za-z0-9:/._+-]+$ ]] || { echo "error: the address has odd characters" >&2 && exit 2; }
  cd "$1"
  sed "s|^OWN_RELEASE=''\$|OWN_RELEASE='$2'|" "$root/install.sh" >install.sh
  grep -qF "OWN_RELEASE='$2'" install.sh
  local sum=(sha256sum)
  command -v sha256sum >/dev/null || sum=(shasum -a 256)
  "${sum[@]}" agentproof-*.tar.gz install.sh >SHA256SUMS
}

exits() {
  local wanted=$1 code=0
  shift
  "$@" >out.txt 2>&1 || code=$?
  [[ $code == "$wanted" ]] || { cat out.txt && echo "error: $* gave $code, not $wanted" && exit 1; } >&2
}

# Waits up to a minute for watch.txt to hold a text.
shows() {
  for _ in $(seq 600); do
    grep -q "$1" watch.txt && return
    sleep 0.1
  done
  { cat watch.txt && echo "error: --watch did not print $1"; } >&2
  return 1
}

watches() {
  : >watch.txt
  "$@" --watch >>watch.txt 2>&1 &
  local watcher=$! code=0
  shows "Watching for changes" && echo "c,yes,no" >>table.csv && shows FAIL || code=1
  kill "$watcher"
  wait "$watcher" || true
  return "$code"
}

# Every command, and every package that is loaded on first use. It calls no model, and needs Node.
smoke() {
  local program
  program=$(cd "$(dirname "$1")" && pwd)/$(basename "$1")
  scratch=$(mktemp -d)
  trap 'cd / && rm -rf "$scratch"' EXIT
  cd "$scratch"
  # It changes where Deno looks for packages, and most users' folders have one.
  echo '{}' >package.json
  exits 0 "$program" init
  exits 0 "$program" check example.suite.json --report html=report.html
  echo '{"id": 1, "actual": {"total": 5}}' >out.jsonl
  exits 0 "$program" init out.jsonl --output evals/out.suite.yaml
  exits 0 "$program" check evals
  echo '{"id": 1, "actual": {"total": "5"}}' >out.jsonl
  exits 1 "$program" check evals
  printf 'text,gold,pred\nhello,yes,yes\n' >labels.csv
  exits 0 "$program" init labels.csv
  exits 2 "$program" check missing.suite.json

  cp -R "$root"/tests/shipping/smoke/* "$root"/examples/refund-agent* .
  exits 0 "$program" check table.suite.yaml archive.suite.yaml shell.suite.yaml prices.suite.yaml
  echo 'defaults: { assert: { forbidden_commands: rm -rf } }' >policy.yaml
  echo '{"transcript": [], "call": {"name": "Bash", "args": {"command": "rm -fr a"}}}' >call.jsonl
  exits 1 "$program" guard policy.yaml <call.jsonl
  exits 0 "$program" show archive.eval --report html=logs.html
  exits 0 "$program" sanitize archive.eval --output archive.jsonl
  exits 0 "$program" mutate table.suite.yaml --report html=mutants.html
  exits 0 "$program" approve table.suite.yaml
  exits 0 "$program" compare table.suite.yaml
  watches "$program" check table.suite.yaml
  exits 1 "$program" compare table.suite.yaml
  for suite in anthropic openai refund-agent; do exits 0 "$program" run "$suite.suite.yaml"; done
  exits 0 "$program" check refund-agent.suite.yaml
  exits 0 "$program" init refund-agent/cassettes/refund.json --as-case
  exits 3 "$program" mcp -- sh -c 'exit 3' </dev/null
  echo "Be brief." >>refund-agent/prompt.txt
  exits 1 "$program" run refund-agent.suite.yaml
  exits 0 "$program" review list
  exits 0 "$program" report --report html=history.html
  exits 0 "$program" completions bash
  git init --quiet . && git add example.suite.json table.csv
  git -c user.name=smoke -c user.email=smoke@example.com commit --quiet --message smoke
  exits 0 "$program" compare table.suite.yaml --base-ref HEAD
  exits 0 "$program" scan
  echo "$("$program" --version) passed the smoke test"
}

case ${1:-} in
  archive | seal | smoke) "$@" ;;
  *) echo "usage: release.sh archive|seal|smoke ..." >&2 && exit 2 ;;
esac

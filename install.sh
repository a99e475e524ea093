#!/bin/sh
# Installs the agentproof executable from a release, after checking its SHA-256 sum.

set -eu

# The release workflow writes the release's address here, in the copy that it publishes.
OWN_RELEASE=''

usage() {
  cat <<'END'
Usage: install.sh [--from URL] [--dir DIR]

  --from URL  The address of a release's files, or a folder that holds them (AGENTPROOF_RELEASE_URL)
  --dir DIR   Where to put the executable; ~/.local/bin by default (AGENTPROOF_INSTALL_DIR)
END
}

fail() {
  printf 'error: %s\n' "$1" >&2
  exit 2
}

target() {
  case $(uname -s)/$(uname -m) in
    Linux/x86_64) echo x86_64-unknown-linux-gnu ;;
    Linux/aarch64 | Linux/arm64) echo aarch64-unknown-linux-gnu ;;
    Darwin/x86_64) echo x86_64-apple-darwin ;;
    Darwin/arm64) echo aarch64-apple-darwin ;;
    MINGW*/x86_64 | MSYS*/x86_64 | CYGWIN*/x86_64) echo x86_64-pc-windows-msvc ;;
    *) fail "there is no executable for $(uname -s) on $(uname -m)" ;;
  esac
}

# The sums come from the same place as the archive, so the way there must be safe from tampering.
fetch() {
  case $release in
    http://*@*) fail "the release's address must begin with https://" ;;
    https://* | http://127.0.0.1[:/]* | http://localhost[:/]*)
      command -v curl >/dev/null || fail "curl is needed; install it, or give --from a folder"
      curl --fail --silent --show-error --location --proto-redir =https --retry 2 \
        --connect-timeout 30 --output "$scratch/$1" "$release/$1" ;;
    *://*) fail "the release's address must begin with https://" ;;
    *) cp -- "$release/$1" "$scratch/$1" ;;
  esac || fail "could not get $1; check the release's address"
}

sha256() {
  if command -v sha256sum >/dev/null; then sha256sum; else shasum -a 256; fi | cut -d ' ' -f 1
}

main() {
  release=${AGENTPROOF_RELEASE_URL:-$OWN_RELEASE}
  folder=${AGENTPROOF_INSTALL_DIR:-}
  while [ $# -gt 0 ]; do
    case $1 in
      --from | --dir)
        [ -n "${2:-}" ] || fail "$1 needs a value"
        if [ "$1" = --from ]; then release=$2; else folder=$2; fi
        shift 2 ;;
      -h | --help) usage && exit ;;
      *) fail "unknown argument; see install.sh --help" ;;
    esac
  done
  [ -n "$release" ] || fail "say where the release is, with --from URL or AGENTPROOF_RELEASE_URL"
  release=${release%/}
  folder=${folder:-$HOME/.local/bin}
  archive=agentproof-$(target).tar.gz
  case $archive in *windows*) program=agentproof.exe ;; *) program=agentproof ;; esac

  # Beside its final place, the executable can be tried, and then moved there in one step.
  mkdir -p -- "$folder" || fail "cannot make $folder; choose another folder with --dir"
  folder=$(CDPATH='' cd -- "$folder" && pwd)
  scratch=$(mktemp -d "$folder/.agentproof.XXXXXX") ||
    fail "cannot write to $folder; choose another folder with --dir"
  trap 'rm -rf "$scratch"' EXIT
  trap 'exit 2' HUP INT TERM

  fetch SHA256SUMS
  expected=$(awk -v name="$archive" '$2 == name || $2 == "*" name { print $1 }' "$scratch/SHA256SUMS")
  [ -n "$expected" ] || fail "the release lists no sum for $archive; nothing was installed"
  fetch "$archive"
  [ "$(sha256 <"$scratch/$archive")" = "$expected" ] ||
    fail "$archive does not match its SHA-256 sum; nothing was installed"

  (cd "$scratch" && tar -xzof "$archive" "$program") || fail "could not unpack $archive"
  version=$("$scratch/$program" --version) ||
    fail "the executable does not run here (on Linux it needs glibc); nothing was installed"
  [ ! -d "$folder/$program" ] || fail "$folder/$program is a folder; choose another with --dir"
  mv -f "$scratch/$program" "$folder/$program"
  printf 'Installed %s in %s\n' "$version" "$folder"
  case :$PATH: in *:"$folder":*) ;; *) echo "Add that folder to your PATH." ;; esac
}

# Nothing runs until the whole script has arrived.
main "$@"

#!/bin/sh
# Installs the callward binary of a release, once it has the checksum that the release lists.
# Usage: install.sh [--from URL] [--to FOLDER] [--sha256 DIGEST]
#   --from    where the release's files are. A release's own copy of this script knows
#   --to      where to put the binary; by default ~/.local/bin
#   --sha256  the archive's checksum, if you have it from elsewhere than the release
set -eu

fail() {
  printf 'callward was not installed: %s\n' "$*" >&2
  exit 1
}

platform() {
  case $(uname -s) in
    Linux) system=linux ;;
    Darwin) system=macos ;;
    *) fail "there is no binary for $(uname -s)" ;;
  esac
  case $(uname -m) in
    x86_64 | amd64) echo "$system-x86_64" ;;
    aarch64 | arm64) echo "$system-aarch64" ;;
    *) fail "there is no binary for $(uname -m)" ;;
  esac
}

fetch() {
  curl --fail --silent --show-error --location --proto-redir =https --retry 2 \
    --connect-timeout 30 --max-time 600 --output "$scratch/$1" --url "${from%/}/$1" ||
    fail "cannot download $1"
}

checksum() {
  if command -v sha256sum >/dev/null; then sha256sum; else shasum -a 256; fi | cut -d ' ' -f 1
}

# Called on the last line, so that a download of this script that is cut short does nothing.
main() {
  from='' # scripts/release puts the release's address here.
  to='' wanted=''
  while [ $# -gt 0 ]; do
    [ -n "${2:-}" ] || fail "$1 needs a value, and is one of --from, --to and --sha256"
    case $1 in
      --from) from=$2 ;;
      --to) to=$2 ;;
      --sha256) wanted=$2 ;;
      *) fail "$1 is none of --from, --to and --sha256" ;;
    esac
    shift 2
  done
  to=${to:-$HOME/.local/bin}
  case $from in
    '') fail "give the address of a release's files with --from" ;;
    https://* | file://*) ;;
    *) printf '%s\n' "$from" | grep -Eq '^http://(127\.0\.0\.1|localhost)(:[0-9]+)?(/|$)' ||
      fail "--from must be an https:// or file:// address, or one on this machine" ;;
  esac
  archive=callward-$(platform).tar.gz

  mkdir -p "$to" || fail "cannot make $to"
  [ ! -d "$to/callward" ] || fail "$to/callward is a folder"
  # Beside its place, so that a hook which starts meanwhile finds the old binary or the new.
  scratch=$(mktemp -d "$to/.callward.XXXXXX") || fail "cannot write to $to"
  trap 'rm -rf "$scratch"' EXIT
  trap 'exit 1' HUP INT TERM

  if [ -z "$wanted" ]; then
    fetch SHA256SUMS
    wanted=$(awk -v name="$archive" '$2 == name { print $1 }' "$scratch/SHA256SUMS")
    [ -n "$wanted" ] || fail "the release lists no $archive"
  fi
  fetch "$archive"
  found=$(checksum <"$scratch/$archive")
  [ "$found" = "$wanted" ] || fail "$archive has the checksum $found, and not $wanted"
  tar -xzof "$scratch/$archive" -C "$scratch" callward || fail "cannot unpack $archive"
  chmod 755 "$scratch/callward"
  version=$("$scratch/callward" --version) || fail "the binary does not run on this system"
  mv -f "$scratch/callward" "$to/callward"

  printf 'Installed %s in %s.\n' "$version" "$to"
  case :$PATH: in
    *:"$to":*) ;;
    *) printf 'Add %s to your PATH.\n' "$to" ;;
  esac
  echo 'Next, run: callward install'
}

main "$@"

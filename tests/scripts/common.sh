# shellcheck shell=bash
# Each script gets the source folder and the build folder, and works in a scratch folder.
set -euo pipefail
# shellcheck source=cmake/launch.sh
source "$1/cmake/launch.sh"
build=$2
scratch=$(mktemp -d)
trap 'jobs -p | xargs -r kill; rm -rf "$scratch"' EXIT
cd "$scratch"

# prints PATTERN COMMAND...: the command succeeds, and its output has a line that matches.
prints() {
  local output
  output=$("${@:2}" 2>&1) || fail "failed: ${*:2}: $output"
  grep -qE -- "$1" <<<"$output" || fail "no '$1' from ${*:2}: $output"
}

# refuses PATTERN COMMAND...: the command fails with a message that matches.
refuses() {
  local output
  ! output=$("${@:2}" 2>&1) || fail "succeeded: ${*:2}"
  grep -qE -- "$1" <<<"$output" || fail "no '$1' from ${*:2}: $output"
}

is_png() { [[ $(head -c 4 "$1" | tail -c 3) == PNG ]] || fail "$1 is not a PNG file"; }

# block LANGUAGE N PAGE: the text of the page's Nth fenced block of that language.
block() { awk -v fence="\`\`\`$1" -v n="$2" 'on && /^```/ { exit } on; $0 == fence { on = ++seen == n }' "$3"; }

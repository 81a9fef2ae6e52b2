# shellcheck shell=bash
# TAP for tests that are shell scripts.

count=0 failures=0

# Usage: expect DESCRIPTION OUTPUT COMMAND...
expect() {
  local description=$1 expected=$2 actual
  shift 2
  actual=$("$@" 2>&1) || actual+=" (exit status $?)"
  count=$((count + 1))
  if [[ $actual == "$expected" ]]; then
    echo "ok $count $description"
  else
    failures=$((failures + 1))
    echo "not ok $count $description"
    echo "$description: expected '$expected', got '$actual'" >&2
  fi
}

finish() {
  echo "1..$count"
  ((failures == 0))
}

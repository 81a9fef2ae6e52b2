# shellcheck shell=bash
# For the test scripts of this folder to source.

count=0

# Passes if the command succeeds and prints nothing. What it prints is the reason for the failure.
expect_silence() {
  local description=$1 output
  shift
  output=$("$@" 2>&1) || output+=" (exit status $?)"
  count=$((count + 1))
  if [[ -z $output ]]; then
    echo "ok $count $description"
  else
    echo "not ok $count $description"
    echo "$output" >&2
  fi
}

print_plan() {
  echo "1..$count"
}

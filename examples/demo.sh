#!/bin/sh
# Usage, from the project's root: sh examples/demo.sh FOLDER. Makes a vault there and asks it three questions.
set -eu
export MEM_VAULT="$1" MEM_MODEL=none

run() {
    printf '\n$ %s\n' "$1"
    sh -c "$1"
}

printf '$ export MEM_VAULT=%s\n' "$MEM_VAULT"
run 'mem add examples/story/sessions'
run 'mem ask "what changed since January" --today 2026-06-30'
run 'mem ask "Where do I live?"'
run 'mem ask "What dose of levothyroxine do I take?"'
printf '\nTo go on: %s --vault %s tui\n' "$(command -v mem)" "$MEM_VAULT"

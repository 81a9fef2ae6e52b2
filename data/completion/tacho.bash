# shellcheck shell=bash
# Bash completion for tacho and tacho-cli, from their --help. Where it offers nothing, Bash offers files.

_tacho_help() {
  LANGUAGE=C LC_ALL=C.UTF-8 "$@" --help 2>/dev/null
}

# The lower-case alternatives in "--by=wait|thread", or those that an option's description lists.
_tacho_values() {
  local option=$1
  shift
  _tacho_help "$@" | sed -En -e "s/^  $option=([a-z|]+) .*/\1/p" -e "/^  $option=.*\(the default\)/ {
    s/^  [^ ]+ +(.*: )?//; s/ \(the default\)//; s/,| or / /g; p; }" | tr '|' ' '
}

_tacho() {
  local command=("${COMP_WORDS[0]/#\~/$HOME}") word=${COMP_WORDS[COMP_CWORD]} words=''
  local before=("${COMP_WORDS[@]:0:COMP_CWORD}")
  # Bash splits "--by=cpu" into three words.
  [[ $word != = ]] || word=''
  [[ ${before[-1]} != = ]] || unset 'before[-1]'
  [[ ${command[0]} != *-cli ]] || command+=("${before[@]:1:1}")

  if [[ " ${before[*]} " == *" -- "* ]]; then
    [[ ${before[-1]} != -- ]] || mapfile -t COMPREPLY < <(compgen -c -- "$word")
    return
  elif [[ ${command[*]} == *-cli ]]; then
    words=$(_tacho_help "${command[@]}" | sed -En 's/^  ([a-z-]+)  .*/\1/p')
    [[ $word != -* ]] || words='--help --version'
  elif [[ $word == -* ]]; then
    words=$(_tacho_help "${command[@]}" | sed -En 's/^  ((-[a-z]), )?(--[a-z0-9-]+).*/\2 \3/p')
  elif [[ ${before[-1]} =~ ^--[a-z0-9-]+$ ]]; then
    words=$(_tacho_values "${before[-1]}" "${command[@]}")
  elif [[ ${command[1]:-} == spec ]] && ((COMP_CWORD == 2)); then
    words='add clear list remove show'
  fi
  mapfile -t COMPREPLY < <(compgen -W "$words" -- "$word")
}

complete -o default -F _tacho tacho tacho-cli

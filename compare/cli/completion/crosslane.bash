# shellcheck shell=bash
# Completion for bash. The tool says what may come next.

_crosslane() {
  # COMP_WORDS is split at = and : too, so the line is split again, at blanks alone.
  local line=${COMP_LINE:0:COMP_POINT} words kind candidate
  # shellcheck disable=SC2162  # A backslash keeps a blank in its word.
  read -a words <<<"$line"
  if [[ $line == *[^\\][[:blank:]] ]]; then words+=(""); fi
  # Bash replaces only $2, the end of the last word.
  local kept=${words[-1]%"$2"}
  COMPREPLY=()
  {
    read -r kind
    while IFS=$'\t' read -r candidate _; do COMPREPLY+=("${candidate#"$kept"}"); done
  } < <("${words[0]/#\~\//$HOME/}" --complete "${words[@]:1}" 2>/dev/null)
  if [[ $kind == files ]]; then compopt -o default; fi
}

complete -F _crosslane crosslane

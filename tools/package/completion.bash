# shellcheck shell=bash
# The words come from nupi's own help and messages, so this file never falls behind. Anything else is a file name.
_nupi() {
  local nupi=${1/#\~/$HOME} word=$2 before=$3 command=${COMP_WORDS[1]} choices=
  if ((COMP_CWORD == 1)) || [[ $command == help ]]; then
    choices=$("$nupi" --help | sed -n '/^Commands:/,/^$/s/^  \([a-z]*\) .*/\1/p')
  elif [[ $word == -* ]]; then
    choices=$("$nupi" "$command" --help 2>/dev/null | grep -oE -- '^  (-[a-zA-Z],)?--?[a-zA-Z-]+' | tr , ' ')
  elif [[ $before == --from || $before == --as ]]; then
    choices=$("$nupi" show "$before" '?' 2>&1 | sed -n 's/.* needs one of \(.*\), but .*/\1/p' | tr -d ,)
  fi
  mapfile -t COMPREPLY < <(compgen -W "$choices" -- "$word")
}
complete -o default -F _nupi nupi

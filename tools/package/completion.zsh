#compdef nupi
# The words come from nupi's own help and messages, so this file never falls behind.
local nupi=${~words[1]} before=$words[CURRENT-1]
local -a choices
if ((CURRENT == 2)) || [[ $words[2] == help ]]; then
  choices=(${(f)"$($nupi --help | sed -n '/^Commands:/,/^$/s/^  \([a-z]*\)  */\1:/p')"})
  _describe command choices
elif [[ $PREFIX == -* ]]; then
  choices=(${(f)"$($nupi $words[2] --help 2>/dev/null | sed -nE 's/^  (-h,)?(-[-a-zA-Z]+).*   *(.*)/\2:\3/p')"})
  _describe option choices
elif [[ $before == (--from|--as) ]]; then
  compadd -- $($nupi show $before '?' 2>&1 | sed -n 's/.* needs one of \(.*\), but .*/\1/p' | tr -d ,)
else
  _files
fi

#compdef nupi
# Commands and options come from nupi's own help, so this file never falls behind.
if ((CURRENT == 2)); then
  compadd -- $($words[1] --help | sed -n '/^Commands:/,/^$/s/^  \([a-z]*\) .*/\1/p')
elif [[ $PREFIX == -* ]]; then
  compadd -- $($words[1] $words[2] --help 2>/dev/null | grep -oE -- '^  (-[a-zA-Z],)?--?[a-zA-Z-]+' | tr , ' ')
else
  _files
fi

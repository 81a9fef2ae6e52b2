#compdef tacho tacho-cli
# zsh completion for tacho and tacho-cli, from their --help.

local -a program=(${(Q)~words[1]}) choices
local -i separator=$words[(i)--]

if [[ $service == tacho-cli ]] && ((CURRENT == 2)); then
  choices=(${(f)"$($program --help 2>/dev/null | sed -En 's/^  ([a-z-]+)  +/\1:/p')"})
  _describe command choices
elif [[ $service == tacho-cli ]] && ((separator < CURRENT)); then
  shift $separator words
  ((CURRENT -= separator))
  _normal
elif [[ $PREFIX == -* && $PREFIX != *=* ]]; then
  [[ $service == tacho-cli ]] && program+=($words[2])
  choices=(${(f)"$($program --help 2>/dev/null | sed -En 's/^  (-[a-z], )?(--[a-z0-9-]+)[^ ]* +/\2:/p')"})
  _describe option choices
elif [[ $service == tacho-cli && $words[2] == spec ]] && ((CURRENT == 3)); then
  compadd add clear list remove show
else
  compset -P '--*='
  _files
fi

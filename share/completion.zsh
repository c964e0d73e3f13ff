#compdef keapack
# Completion for zsh. keapack itself says what may come next.

local -a typed lines choices from
typed=("${(@Q)${(@)words[1,CURRENT-1]/#\~\//$HOME/}}" "${(Q)PREFIX}")
lines=("${(@f)$("$typed[1]" --complete "${(@)typed[2,-1]}" 2> /dev/null)}")
compset -P 1 '--*='

if [[ $lines[1] == words ]]; then
  choices=("${(@)${(@)${(@)lines[2,-1]//:/\\:}%$'\t'}/$'\t'/:}")
  _describe keapack choices
elif [[ -n $lines[1] ]]; then
  [[ $lines[2] == . || $PREFIX == [/~]* ]] || from=(-W "${lines[2]:a}")
  [[ $lines[1] == files ]] || from+=(-/)
  _files "${from[@]}"
fi

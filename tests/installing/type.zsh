# Types each LINE into a real shell on a terminal, and prints the words that are then on the line.
#   zsh type.zsh SHELL SETUP LINE...
zmodload zsh/zpty
zpty shell "PS1='re''ady>' TERM=dumb INPUTRC=/dev/null HISTFILE= $1"
zpty -r shell seen '*ready>'
zpty -w shell "$2"
zpty -r shell seen '*ready>'
for line in "${@:3}"; do
  zpty -w shell "$line"$'\C-a'"printf '<%s>' >> typed "$'\C-e'"; echo >> typed; echo do''ne"
  zpty -r shell seen '*done*ready>'
done
zpty -d shell
cat typed

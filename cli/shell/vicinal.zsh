#compdef vicinal
# The program lists the candidates, so they are always those of its release.
local -a candidates=(${(f)"$(vicinal --complete "${(@)words[2,CURRENT]}")"})
candidates=(${${candidates%$'\t'}/$'\t'/:})
_describe 'word' candidates || _files

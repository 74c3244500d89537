# Completion for bash. The program lists the candidates, so they are always those of its release.
_vicinal() {
    mapfile -t COMPREPLY < <(
        compgen -W "$(vicinal --complete "${COMP_WORDS[@]:1:COMP_CWORD}" | cut -f1)" -- "$2"
    )
}
complete -o default -F _vicinal vicinal

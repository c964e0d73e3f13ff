# shellcheck shell=bash
# Completion for bash. keapack itself says what may come next.

# Undoes a word's quotes and a leading ~/, without running anything in it.
_keapack_unquote() { # word
    local word=$1
    [[ $word != \~/* ]] || word=$HOME/${word:2}
    case $word in
        [\"\']*) word=${word#["${1:0:1}"]} && word=${word%["${1:0:1}"]} ;;
        *)
            # shellcheck disable=SC2162
            IFS= read word <<< "$word"
            ;;
    esac
    printf %s "$word"
}

_keapack() {
    local words=() lines=() rest=${COMP_LINE:0:COMP_POINT} word index
    # Bash splits at = and : too, so join the words that have no space between them.
    for word in "${COMP_WORDS[@]:0:COMP_CWORD+1}"; do
        if [[ $rest == [[:space:]]* || ${#words[@]} == 0 ]]; then words+=(""); fi
        rest=${rest#"${rest%%[![:space:]]*}"}
        words[-1]+=${rest:0:${#word}}
        rest=${rest:${#word}}
    done
    for index in "${!words[@]}"; do words[index]=$(_keapack_unquote "${words[index]}"); done
    mapfile -t lines < <("${words[0]}" --complete "${words[@]:1}" 2> /dev/null)

    COMPREPLY=()
    case ${lines[0]-}:${lines[1]-} in
        files:.) compopt -o default ;;
        folders:.) compopt -o dirnames ;;
        files:* | folders:*)
            compopt -o filenames
            mapfile -t COMPREPLY < <(
                CDPATH='' builtin cd -- "${lines[1]}" 2> /dev/null || exit
                compgen -f -- "$2" | while IFS= read -r word; do
                    if [[ -d $word ]]; then
                        printf '%s/\n' "$word"
                    elif [[ ${lines[0]} == files ]]; then
                        printf '%s\n' "$word"
                    fi
                done
            )
            [[ ${COMPREPLY[0]-} != */ ]] || compopt -o nospace
            ;;
        words:*)
            local start=${words[-1]#--*=}
            for word in "${lines[@]:1}"; do
                word=${word%%$'\t'*}
                [[ $word == "$start"* ]] || continue
                # Inside an open quote, a backslash would stay in the word.
                [[ ${COMP_WORDS[COMP_CWORD]} == [\"\']* ]] || printf -v word %q "$word"
                COMPREPLY+=("$word")
            done
            ;;
    esac
}

complete -F _keapack keapack

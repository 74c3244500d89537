# Completion for fish. The program lists the candidates, so they are always those of its release.
function __vicinal_candidates
    set --local last (commandline --current-token --cut-at-cursor)
    set --local candidates (vicinal --complete (commandline -opc)[2..] "$last")
    string join \n -- $candidates
    set --query candidates[1]; or __fish_complete_path "$last"
end
complete --command vicinal --no-files --arguments '(__vicinal_candidates)'

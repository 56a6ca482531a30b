# Completion for fish. The tool says what may come next.

function __crosslane_ask
    set -l words (commandline --current-process --tokenize --cut-at-cursor)
    set -l typed (commandline --current-token --cut-at-cursor)
    set -l tool (string replace --regex '^~/' "$HOME/" -- $words[1])
    command --query $tool; and $tool --complete $words[2..] "$typed" 2>/dev/null
end

complete --command crosslane --no-files --arguments '(__crosslane_ask)[2..]'
complete --command crosslane --force-files --condition 'contains files (__crosslane_ask)'

# fish completion for tacho and tacho-cli, from their --help.

function __tacho_words
    set -l command (commandline -opc)
    contains -- -- $command; and return
    string match -q -- '*-cli' $command[1]; and set command $command[1..2]; or set command $command[1]

    if string match -q -- '-*' (commandline -ct)
        $command --help 2>/dev/null | string replace -rf '^  (?:-[a-z], )?(--[a-z0-9-]+)\S* +(.*)' '$1'\t'$2'
    else if string match -q -- '*-cli' "$command"
        $command --help 2>/dev/null | string replace -rf '^  ([a-z-]+)  +(.*)' '$1'\t'$2'
    end
end

for program in tacho tacho-cli
    complete -c $program -e
    complete -c $program -a '(__tacho_words)'
end
complete -c tacho-cli -n 'test (count (commandline -opc)) = 1' -f
complete -c tacho-cli -n 'string match -qr "^\S+ spec +\S*\$" -- (commandline -pc)' -f -a 'add clear list remove show'

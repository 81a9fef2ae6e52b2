# Each reads the programs' --help, so a new command or option needs no change here.
foreach program : ['tacho', 'tacho-cli']
  install_data('tacho.bash', rename: program, install_dir: datadir / 'bash-completion' / 'completions')
  install_data('tacho.fish', rename: program + '.fish', install_dir: datadir / 'fish' / 'vendor_completions.d')
endforeach
install_data('tacho.zsh', rename: '_tacho', install_dir: datadir / 'zsh' / 'site-functions')

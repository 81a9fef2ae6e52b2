subdir('polkit')

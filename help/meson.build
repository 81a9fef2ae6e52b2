# Not gnome.yelp(): the pages have no translations, so building need not depend on itstool.
install_subdir('C', install_dir: get_option('datadir') / 'help' / 'C' / 'tacho', strip_directory: true)

test(
  'desktop-integration',
  find_program('test-installed'),
  args: [
    get_option('prefix') / get_option('bindir'),
    get_option('prefix') / get_option('datadir'),
    meson.project_build_root(),
  ],
  env: test_env,
  protocol: 'tap',
  # Installing first builds whatever is out of date, which must not happen under another test.
  is_parallel: false,
  timeout: 300,
)

test(
  'manuals',
  find_program('test-manuals'),
  args: [meson.project_build_root(), meson.project_source_root() / 'data'],
  depends: [tacho, tacho_cli],
  protocol: 'tap',
  timeout: 300,
)

data_folder = meson.project_source_root() / 'data'
icons = data_folder / 'icons/hicolor'
validators = {
  'desktop-file-validate': [desktop_entry],
  'appstreamcli': ['validate', '--no-net', metainfo],
  'xmllint': [
    '--noout',
    '--nonet',
    mime_types,
    polkit_policy,
    icons / 'scalable/apps' / application_id + '.svg',
    icons / 'symbolic/apps' / application_id + '-symbolic.svg',
  ],
  'glib-compile-schemas': ['--strict', '--dry-run', data_folder],
  'mandoc': ['-T', 'lint', '-W', 'warning', man_pages],
}
foreach name, arguments : validators
  validator = find_program(name, required: false)
  if validator.found()
    test(name, validator, args: arguments, suite: 'validators')
  else
    test(name, find_program('sh'), args: ['-c', 'echo "$0 is not installed"; exit 77', name], suite: 'validators')
  endif
endforeach

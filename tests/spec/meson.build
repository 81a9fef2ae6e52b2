samples_deps = [support_dep, spec_dep]
samples_dep = declare_dependency(
  link_with: static_library('samples', 'samples.c', dependencies: samples_deps),
  dependencies: samples_deps,
)

foreach name : ['reading', 'store']
  test(
    'spec-' + name,
    executable('test-' + name, 'test-' + name + '.c', dependencies: samples_dep),
    env: test_env,
    protocol: 'tap',
    timeout: 300,
  )
endforeach

foreach name : ['files', 'events', 'samples', 'tracks']
  test(
    'import-' + name,
    executable('test-' + name, 'test-' + name + '.c', dependencies: support_dep),
    env: test_env,
    protocol: 'tap',
    timeout: 300,
  )
endforeach

test('help', find_program('test-help'), env: test_env, protocol: 'tap', timeout: 120)

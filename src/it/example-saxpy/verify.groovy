def built = new io.fatbin.cuda.testkit.Built(basedir.toPath())

assert built.run('saxpy') =~ /no GPU|: correct/
assert built.images('bin/saxpy') == ['sm_80.cubin', 'sm_80.ptx', 'sm_90.cubin', 'sm_90.ptx']
assert built.registered('saxpy', 'sm_80', 'sm_90') == ['kernel _Z5saxpyifPKfPf']
assert built.zipEntries('saxpy-1.0.zip') == ['cuda-build.json', 'bin/saxpy']
// The goals after compile each add one job, and repeat none.
assert built.log().findAll(/(\d+) run/) { it[1] } == ['8', '1', '1']

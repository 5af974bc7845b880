def built = new io.fatbin.cuda.testkit.Built(basedir.toPath())

assert built.run('rdc') =~ /no GPU|: correct/
assert built.images('bin/rdc') == ['sm_80.cubin', 'sm_90.cubin']
// Device code is the first to use factor, and host code the first to use result.
assert built.registered('rdc', 'sm_80', 'sm_90')*.replaceAll(/__static__.*/, '') ==
    ['kernel _Z7computei', 'variable _ZL6factor', 'variable _ZL6result']

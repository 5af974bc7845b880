def built = new io.fatbin.cuda.testkit.Built(basedir.toPath())

assert built.registered('counter', 'sm_80', 'sm_90') ==
    ['kernel _Z5countv', 'variable _ZL4step', 'variable _ZL7counter']

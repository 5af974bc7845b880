def built = new io.fatbin.cuda.testkit.Built(basedir.toPath())

// The executable has only C++, and gets its device link from the archives.
def names = built.registered('both', 'sm_80')
assert names.findAll { it.startsWith('kernel') } == ['kernel _Z4leftv', 'kernel _Z5rightv']
assert names.findAll { it.startsWith('variable _ZL5state__static__') }.toSet().size() == 2

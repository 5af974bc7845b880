def built = new io.fatbin.cuda.testkit.Built(basedir.toPath())
built.assertTestsRan(2, 1)
assert built.zipEntries('histogram-1.2.0.zip').containsAll(
    ['include/histogram/config.h', 'lib/libhistogram.so.1', 'lib/cmake/histogram/histogram-config.cmake'])
true

def built = new io.fatbin.cuda.testkit.Built(basedir.toPath())

built.assertTestsRan(2, 1)
assert 'META-INF/native/linux-x86_64/libsquares.so' in built.zipEntries('squares-1.0.jar')

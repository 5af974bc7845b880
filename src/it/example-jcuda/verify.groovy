def built = new io.fatbin.cuda.testkit.Built(basedir.toPath())

built.assertTestsRan(2, 1)
assert 'kernels/count.ptx' in built.zipEntries('kernels-1.0.jar')
assert !built.output('work/kernels/host').toFile().exists()

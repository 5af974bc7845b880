def built = new io.fatbin.cuda.testkit.Built(basedir.toPath())

built.assertTestsRan(2, 1)
assert built.zipEntries('vectors-1.0.jar').containsAll([
    'META-INF/native/linux-x86_64/libvectors.so',
    'META-INF/cuda/org.example/vectors/linux-x86_64/cuda-build.json'])
assert built.images('../classes/META-INF/native/linux-x86_64/libvectors.so') ==
    ['sm_80.cubin', 'sm_80.ptx', 'sm_90.cubin', 'sm_90.ptx']

def built = new io.fatbin.cuda.testkit.Built(basedir.toPath())

def symbols = built.tool('nm', '--defined-only', 'target/cuda/lib/libnames.a')
['__device_stub__firstv', '__device_stub__secondv', '_Z5thirdv', 'T fourth'].each { assert symbols.contains(it) }
assert built.tool('ar', 't', 'target/cuda/lib/libnames.a').readLines().size() == 4
assert built.read('work/names/device/a/k.cu.sm_80.ptx').contains('_Z5firstv')
assert built.read('work/names/device/b/k.cu.sm_80.ptx').contains('_Z6secondv')
assert built.zipEntries('names-1.0.zip').take(3) == ['cuda-build.json', 'lib/libnames.a', 'include/names/k.h']

def built = new io.fatbin.cuda.testkit.Built(basedir.toPath())

assert built.run('narrow') == 'hello, narrow world 8\n'
assert built.run('wide') == 'hello, wide 16\n'
assert built.registered('wide', 'sm_80') == ['kernel _Z5storePSt4pairIllE']
assert built.tool('readelf', '-d', 'target/cuda/bin/narrow').contains('NOW')
assert !built.tool('readelf', '-d', 'target/cuda/bin/wide').contains('NOW')
assert built.zipEntries('tools-1.0.zip') == ['cuda-build.json', 'bin/narrow', 'bin/wide']
assert built.log().findAll(/(\d+) run/) { it[1] as int }.sum() == 15
// The phases goal covers each execution.
assert built.log().contains('narrow (executable):') && built.log().contains('wide (executable):')

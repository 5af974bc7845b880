def built = new io.fatbin.cuda.testkit.Built(basedir.toPath())

assert built.run('app') == 'apart\n'
['one', 'two'].each {
  def exported = built.tool('nm', '-D', '--defined-only', "target/cuda/lib/lib${it}.so")
  assert exported.contains('stubOf') && !exported.toLowerCase().contains('cuda')
  assert built.images("lib/lib${it}.so").contains('sm_80.cubin')
}
// The artifact works wherever it is unpacked.
assert built.tool(built.unpack('shared-1.0.zip').resolve('bin/app').toString()) == 'apart\n'

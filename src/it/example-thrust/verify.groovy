def built = new io.fatbin.cuda.testkit.Built(basedir.toPath())

assert built.run('thrust') =~ /no GPU|: correct/
// CUB writes __CUDA_ARCH_LIST__ into its kernels' names.
def names = built.registered('thrust', 'sm_80', 'sm_90')
assert names.any { it.contains('DeviceReduce') && it.contains('_SM_800_900') }

def built = new io.fatbin.cuda.testkit.Built(basedir.toPath())

// Each goal adds its own jobs to those before it.
assert built.log().findAll(/\d+ jobs: \d+ run/).take(6) == ['4 jobs: 4 run', '5 jobs: 1 run',
    '8 jobs: 3 run', '8 jobs: 0 run', '9 jobs: 1 run', '10 jobs: 1 run']
assert built.images('work/steps/device/k.cu.fatbin') == ['sm_80.cubin', 'sm_80.ptx', 'sm_90.cubin', 'sm_90.ptx']
assert built.registered('steps', 'sm_80', 'sm_90') == ['kernel _Z6kernelv']
assert built.log() =~ /Toolkit: +CUDA 1\d\.\d.* from /
assert built.log() =~ /Trial: +built\. (It starts|On .*the kernel ran)/
assert built.log().contains('cuda:device-compile')
def installed = new File(localRepositoryPath, 'org/example/steps/1.0/steps-1.0.zip')
assert installed.bytes == new File(basedir, 'target/steps-1.0.zip').bytes

def built = new io.fatbin.cuda.testkit.Built(basedir.toPath())

assert built.run('dot').contains(
    io.fatbin.cuda.testkit.Tools.hasGpu() ? ': correct' : 'cuBLAS 12 is there, but no GPU')

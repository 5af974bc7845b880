import io.fatbin.cuda.testkit.*
import java.nio.file.Files

def built = new Built(basedir.toPath())
built.assertTestsRan(2, 1)
assert new Built(basedir.toPath().resolve('geometry-jni')).images('lib/libgeometry-jni.so') ==
    ['sm_80.cubin', 'sm_90.cubin']

def copy = Files.createTempDirectory(basedir.toPath(), 'else where').resolve('copy.jar')
Files.copy(basedir.toPath().resolve('application/target/application-1.0.jar'), copy)
assert built.java('-jar', copy).trim() ==
    (Tools.hasGpu() ? 'The length is 5.0' : 'There is no GPU.')

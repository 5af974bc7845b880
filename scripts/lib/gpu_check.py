"""Builds the programs of src/test/resources/gpu and the examples, and joins them into one test bundle."""
import shlex
import shutil
import subprocess
import sys
import zipfile
from pathlib import Path

FOLDER, VERSION, TOOLS, ARCHS = Path(sys.argv[1]), sys.argv[2], Path(sys.argv[3]), sys.argv[4]
BUNDLE, MODULES = FOLDER / "bundle", FOLDER / "modules"
# OpenMP's runtime needs all of LLVM, which is larger than the rest together.
OPENMP_BUNDLE = FOLDER / "openmp"
SOURCES, CONFORMANCE = Path("src/test/resources/gpu"), Path("src/test/resources/conformance")
COMPILERS = ("clang", "nvcc")
BUNDLE_GOAL = f"io.fatbin:cuda-maven-plugin:{VERSION}:test-bundle"

# The programs of the folder "language" are built in each of these ways.
SETTINGS = {
    "default": {"cudaRuntime": "static"},
    "rdc": {"rdc": "true"},
    # Not every CUDA 13 comes with the libnvvm that nvcc needs for this.
    "lto": {"lto": "true", "cudaPath": TOOLS / "cuda-12"},
    "debug": {"debug": "full", "optimization": "0"},
    "ptx": {"gpuArchs": "compute_75"},
    # On a later GPU, the driver links each source's PTX.
    "rdc-ptx": {"gpuArchs": "sm_75", "rdc": "true", "compress": "size"},
    "cuda-12": {"cudaPath": TOOLS / "cuda-12"},
}


def maven(folder, *arguments):
    command = ["mvn", "--batch-mode", "--quiet", "--file", folder, *arguments]
    if subprocess.run(command).returncode:
        sys.exit(f"{folder} could not be built.")


def copy(files, folder):
    folder.mkdir(parents=True, exist_ok=True)
    for file in files:
        shutil.copy(file, folder)


def sources(name):
    return sorted((SOURCES / name).iterdir())


def pom(name, packaging, body):
    return ("<project><modelVersion>4.0.0</modelVersion><groupId>check</groupId>"
            f"<artifactId>{name}</artifactId><version>1</version><packaging>{packaging}</packaging>{body}</project>")


def module(name, settings, tests=(), main=(), uses=None):
    """Writes a module. The shared runtime keeps the bundle small."""
    folder = MODULES / name
    copy([SOURCES / "check.h"], folder / "src/main/include")
    copy(tests, folder / "src/test/cuda")
    if main:
        copy(main, folder / "src/main/cuda")
    settings = {"gpuArchs": ARCHS, "cudaRuntime": "shared"} | settings
    properties = "".join(f"<cuda.{key}>{value}</cuda.{key}>" for key, value in settings.items())
    dependency = (f"<dependency><groupId>check</groupId><artifactId>{uses}</artifactId><version>1</version>"
                  "<type>cuda</type></dependency>") if uses else ""
    (folder / "pom.xml").write_text(pom(
        name, "cuda",
        f"<properties>{properties}</properties><dependencies>{dependency}</dependencies>"
        "<build><plugins><plugin><groupId>io.fatbin</groupId><artifactId>cuda-maven-plugin</artifactId>"
        f"<version>{VERSION}</version><extensions>true</extensions></plugin></plugins></build>"))


def script(name, command):
    """Adds a test that is a line of shell. Tests start in the bundle's folder."""
    file = BUNDLE / "test" / name
    file.parent.mkdir(parents=True, exist_ok=True)
    file.write_text(f"#!/bin/sh\nexec {command}\n")
    file.chmod(0o755)


def write_modules():
    language = sources("language") + [CONFORMANCE / "values.cu", CONFORMANCE / "lanes.cu"]
    usual = {"defines": "NEEDS_GPU", "hostArgs": "-mavx", "compilerArgs": "-w"}
    # Clang 19 has no surfaces.
    module("clang-19", usual | {"clangPath": "clang++-19"}, [file for file in language if file.stem != "textures"])
    module("clang-23", usual | {"clangPath": shutil.which("clang++-23") or TOOLS / "clang-23/bin/clang++"}, language)
    for compiler, other in (COMPILERS, reversed(COMPILERS)):
        own = {"compiler": compiler}
        for name, settings in SETTINGS.items():
            module(f"{compiler}-{name}", own | usual | settings, language)
        for kind in ("rdc", "lto"):
            module(f"{compiler}-dynamic-{kind}", own | SETTINGS[kind], sources("dynamic"))
            if (other, kind) == ("clang", "lto"):
                continue  # Nvcc cannot read that.
            library = f"{other}-archive-{kind}"
            module(library, SETTINGS[kind] | {"compiler": other, "outputType": "static", "defines": "VALUE=1"},
                   main=sources("library"))
            module(f"{compiler}-with-{other}-{kind}", own | SETTINGS[kind], sources("mixed"), uses=library)
        module(f"{compiler}-timings", own, main=sources("timings"))
    for value in range(1, 5):
        module(f"shared-{value}",
               {"compiler": COMPILERS[value % 2], "rdc": str(value > 2).lower(), "outputType": "shared",
                "cudaRuntime": "static", "defines": f"VALUE={value}"}, main=sources("library"))
    module("dlopen", {}, main=sources("dlopen"))
    module("compare", {"compiler": "nvcc"}, main=sources("functions"))
    module("managed", {}, sources("managed"))
    module("openmp", {"openmp": "true", "cudaRuntime": "none"}, sources("openmp"))
    module("openmp-lto", {"openmp": "true", "cudaRuntime": "none", "lto": "true"}, sources("openmp"))
    names = "".join(f"<module>{folder.name}</module>" for folder in sorted(MODULES.iterdir()))
    (MODULES / "pom.xml").write_text(pom("all", "pom", f"<modules>{names}</modules>"))


def unpack(zip_file, place):
    """Unpacks each entry to the path that a function gives for its name, if it gives one."""
    with zipfile.ZipFile(zip_file) as archive:
        for entry in archive.infolist():
            if target := place(entry.filename):
                target.parent.mkdir(parents=True, exist_ok=True)
                target.write_bytes(archive.read(entry))
                target.chmod(entry.external_attr >> 16)


def unpack_binaries(zip_file, folder):
    unpack(zip_file, lambda name: name.startswith(("bin/", "lib/")) and BUNDLE / folder / Path(name).name)


def add_modules():
    write_modules()
    maven(MODULES, "-T2", "--fail-at-end", "package", "-DskipTests", BUNDLE_GOAL)
    for folder in MODULES.glob("*/target"):
        name = folder.parent.name
        if (tests := folder / f"{name}-1-cuda-tests.zip").exists():
            bundle = OPENMP_BUNDLE if name.startswith("openmp") else BUNDLE
            unpack(tests, lambda entry: bundle / entry.replace("test/", f"test/{name}/", 1))
        elif "archive" not in name:
            unpack_binaries(folder / f"{name}-1.zip", "programs")
    script("dlopen", "programs/dlopen " + " ".join(f"programs/libshared-{value}.so" for value in range(1, 5)))
    script("timings", "./compare-timings programs/clang-timings programs/nvcc-timings")
    for folder in (BUNDLE / "functions").iterdir():
        files = (f"functions/{folder.name}/{name}" for name in ("calls", "clang.ptx", "nvcc.ptx"))
        script(f"functions/{folder.name}", "programs/compare " + " ".join(files))


def build_example(name, compiler, *arguments):
    folder = FOLDER / "examples" / compiler / name
    shutil.copytree(f"src/it/example-{name}", folder)
    for file in folder.rglob("pom.xml"):
        file.write_text(file.read_text().replace("@project.version@", VERSION))
    archs = [] if name == "jcuda" else [f"-Dcuda.gpuArchs={ARCHS}"]
    maven(folder, "package", "-DskipTests", f"-Dcuda.compiler={compiler}", *archs, *arguments)
    return folder


def add_examples(compiler):
    home = f"examples/{compiler}"
    java = "jre/bin/java --enable-native-access=ALL-UNNAMED"
    for name in ("saxpy", "thrust", "rdc"):
        unpack_binaries(next(build_example(name, compiler).glob("target/*.zip")), home)
        script(f"{home}/{name}", f"./expect ': correct' {home}/{name}")
    for name, test in (("jni", "VectorsTest"), ("ffm", "SquaresTest"), ("jcuda", "CounterTest")):
        folder = build_example(name, compiler, "dependency:copy-dependencies", f"-DoutputDirectory={BUNDLE}/jars")
        shutil.copytree(folder / "target/test-classes", BUNDLE / home / name)
        shutil.copy(next(folder.glob("target/*.jar")), BUNDLE / home / f"{name}.jar")
        path = shlex.quote(f"{home}/{name}.jar:{home}/{name}:jars:jars/*")
        script(f"{home}/{name}", f"{java} -cp {path} RunJUnit org.example.{test}")
    reactor = build_example("reactor", compiler, BUNDLE_GOAL)
    unpack(next(reactor.glob("geometry/target/*-cuda-tests.zip")),
           lambda entry: BUNDLE / entry.replace("test/", f"test/{home}/geometry/", 1))
    shutil.copy(next(reactor.glob("application/target/application-*.jar")), BUNDLE / home / "application.jar")
    script(f"{home}/reactor", f"./expect 'The length is 5.0' {java} -jar {home}/application.jar")


def trim_jcuda():
    """Keeps the one library that the example loads."""
    jar = next(BUNDLE.glob("jars/jcuda-natives-*.jar"))
    with zipfile.ZipFile(jar) as archive:
        kept = {name: archive.read(name) for name in archive.namelist() if "JCudaDriver" in name}
    with zipfile.ZipFile(jar, "w") as archive:
        for name, content in kept.items():
            archive.writestr(name, content)


def add_java():
    subprocess.run(["jlink", "--add-modules=java.base,java.logging", "--strip-java-debug-attributes",
                    "--no-header-files", "--no-man-pages", f"--output={BUNDLE}/jre"], check=True)
    subprocess.run(["javac", "-cp", f"{BUNDLE}/jars/*", "-d", BUNDLE / "jars",
                    SOURCES / "bundle/RunJUnit.java"], check=True)


print("Building the programs", flush=True)
add_modules()
for each in COMPILERS:
    print("Building the examples with", each, flush=True)
    add_examples(each)
add_java()
copy([SOURCES / "bundle/expect", SOURCES / "bundle/compare-timings"], BUNDLE)
trim_jcuda()
for suffix, content in (("", BUNDLE), ("-openmp", OPENMP_BUNDLE)):
    result = Path(shutil.make_archive(f"{FOLDER}{suffix}", "zip", content))
    print(f"Wrote {result} ({result.stat().st_size / 1e6:.0f} MB)")

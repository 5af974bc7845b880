"""Whole Maven projects, built with the plugin and by Maven calling CMake + Ninja."""
import os
import shutil

from builders import Builder, CMake, plugin_element
from workloads import kernels

JAVA = "<properties><maven.compiler.release>25</maven.compiler.release></properties>"
MODULES = 10


def pom(name, packaging, body):
    return (f"<project><modelVersion>4.0.0</modelVersion><groupId>benchmark</groupId>"
            f"<artifactId>{name}</artifactId><version>1</version><packaging>{packaging}</packaging>"
            f"{body}</project>")


def without_main(files):
    return {name: text.partition("float run0(int);")[0] for name, text in files.items()}


def jni():
    """A jar with 24 kernels behind one native method."""
    return without_main(kernels()) | {
        "binding.cpp": '#include "Api.h"\nfloat run0(int);\n'
                       "jfloat Java_Api_run(JNIEnv *, jclass) { return run0(256); }\n",
        "Api.java": "class Api { static native float run(); }\n"}


def reactor():
    """Nine static libraries of three sources, each using the one before, and a program."""
    sources = without_main(kernels(3 * MODULES))
    common = sources.pop("common.cuh")
    files = {f"m{i // 3}/{name}": text for i, (name, text) in enumerate(sources.items())}
    files |= {f"m{i}/common.cuh": common for i in range(MODULES)}
    files[f"m{MODULES - 1}/main.cpp"] = "float run0(int);\nint main() { return run0(256) < 0; }\n"
    return files


PROJECTS = {"jni": jni, "reactor": reactor}


class Project(Builder):
    """Writes each module's pom with the subclass's jar() or native()."""

    def write(self):
        if self.options.sources == "jni":
            poms = {".": pom("app", "jar", JAVA + "<build><sourceDirectory>src</sourceDirectory>"
                             f"<plugins>{self.jar()}</plugins></build>")}
        else:
            poms = {f"src/m{i}": self.native(i) for i in range(MODULES)}
            modules = "".join(f"<module>{folder}</module>" for folder in poms)
            poms["."] = pom("all", "pom", f"<modules>{modules}</modules>")
        self.modules = [self.folder / folder for folder in poms]
        for module, text in zip(self.modules, poms.values()):
            (module / "pom.xml").write_text(text)
        # Fetches Maven's own plugins.
        self.time("mvn", "--batch-mode", "package", "-Dcuda.skip", "-Dexec.skip")
        self.clean()

    def build(self, *flags):
        return self.time("mvn", "--batch-mode", "--offline", "package", *flags)

    def clean(self):
        for module in self.modules:
            shutil.rmtree(module / "target", ignore_errors=True)


def dependency(index, kind):
    return "" if index == 0 else (
        f"<dependencies><dependency><groupId>benchmark</groupId><artifactId>m{index - 1}</artifactId>"
        f"<version>1</version><type>{kind}</type></dependency></dependencies>")


class PluginProject(Project):
    def __init__(self, folder, sources, options):
        super().__init__("plugin", folder, sources, options)
        self.write()

    def jar(self):
        return plugin_element(self, "<sourceDirectory>src</sourceDirectory>",
                              "<executions><execution><goals><goal>compile</goal><goal>embed</goal>"
                              "</goals></execution></executions>")

    def native(self, index):
        kind = "executable" if index == MODULES - 1 else "static"
        plugin = plugin_element(self, f"<sourceDirectory>.</sourceDirectory><outputType>{kind}</outputType>")
        return pom(f"m{index}", "cuda", dependency(index, "cuda") + f"<build><plugins>{plugin}</plugins></build>")


class CMakeProject(Project):
    """Each module runs CMake's configure once, and Ninja in every build."""

    launcher = ""

    def __init__(self, name, folder, sources, options, clang, toolkit):
        self.cmake = CMake(name, folder, sources, options, clang, toolkit)
        self.name, self.folder, self.options = name, folder, options
        self.environment = self.cmake.environment
        self.write()

    def calling(self, module, target):
        (module / "CMakeLists.txt").write_text(
            "cmake_minimum_required(VERSION 3.25)\nproject(app LANGUAGES CXX CUDA)\n"
            "set(CMAKE_CUDA_STANDARD 17)\nset(CMAKE_POSITION_INDEPENDENT_CODE ON)\n"
            "file(GLOB sources *.cu *.cpp src/*.cu src/*.cpp)\n" + target)
        tools = self.cmake.tools
        settings = " ".join(f"'-D{name}={value}'" for name, value in self.cmake.settings.items())
        (module / "build.sh").write_text(
            f"[ -d target/cmake ] || {tools}/cmake -G Ninja -B target/cmake {settings} || exit\n"
            f"exec {tools}/ninja -C target/cmake -j {self.options.jobs}\n")
        return ("<plugin><groupId>org.codehaus.mojo</groupId><artifactId>exec-maven-plugin</artifactId>"
                "<version>3.8.1</version><executions><execution><phase>process-classes</phase>"
                "<goals><goal>exec</goal></goals><configuration><executable>sh</executable>"
                "<commandlineArgs>build.sh</commandlineArgs></configuration></execution></executions></plugin>")

    def jar(self):
        jdk = os.path.realpath(shutil.which("javac")).removesuffix("/bin/javac")
        return ("<plugin><artifactId>maven-compiler-plugin</artifactId><configuration><compilerArgs>"
                "<arg>-h</arg><arg>${project.build.directory}/jni</arg></compilerArgs></configuration></plugin>"
                + self.calling(self.folder, "add_library(app SHARED ${sources})\n"
                               f"target_include_directories(app PRIVATE target/jni {jdk}/include {jdk}/include/linux)\n"
                               "set_target_properties(app PROPERTIES LIBRARY_OUTPUT_DIRECTORY ../classes)\n"))

    def native(self, index):
        archives = " ".join(f"{self.folder}/src/m{i}/target/cmake/libapp.a" for i in reversed(range(index)))
        target = (f"add_executable(app ${{sources}})\ntarget_link_libraries(app {archives})\n"
                  if index == MODULES - 1 else "add_library(app STATIC ${sources})\n")
        plugin = self.calling(self.folder / f"src/m{index}", target)
        return pom(f"m{index}", "pom", dependency(index, "pom") + f"<build><plugins>{plugin}</plugins></build>")

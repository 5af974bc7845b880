"""Races the plugin against CMake + Ninja on the same sources, archs, flags and job count."""
import argparse
import os
import re
import resource
import shutil
import subprocess
import sys
import tempfile
import time
from collections import Counter
from pathlib import Path
from statistics import median

import kernels
from builders import CMake, Plugin
from offloading import KINDS, PlainClang
from projects import PROJECTS, CMakeProject, PluginProject
from workloads import WORKLOADS

OWN = WORKLOADS | PROJECTS | {name: kind.files for name, kind in KINDS.items()}
PEERS = "nvcc,clang,nvcc+ccache,clang+ccache,nvcc+sccache,clang+sccache"
SCENARIOS = ["cold", "nothing changed", "after clean", "first edit", "second edit", "later edits",
             "later edits, watched", "header edit"]


def parse_options():
    parser = argparse.ArgumentParser(prog="scripts/benchmark", description=__doc__)
    parser.add_argument("sources", help="a folder, or one of: " + ", ".join(OWN))
    parser.add_argument("--compiler", default="auto", choices=["auto", "clang", "nvcc"],
                        help="the plugin's")
    parser.add_argument("--cold", action="store_true", help="time the cold build alone")
    parser.add_argument("--archs", default="80,90,120")
    parser.add_argument("--jobs", type=int, default=os.cpu_count())
    parser.add_argument("--peers", default=PEERS, help=f"some of {PEERS}; or none")
    parser.add_argument("--runs", type=int, default=5, help="repeats of the short scenarios")
    parser.add_argument("--glob", action="append", help="the folder's sources; **/*.cu by default")
    parser.add_argument("-I", dest="include", action="append", default=[],
                        help="a header folder, within the folder")
    parser.add_argument("-D", dest="define", action="append", default=[])
    parser.add_argument("--std", default="17")
    parser.add_argument("--edit", help="the source to edit; by default the one of median size")
    parser.add_argument("--header", help="a header to edit too, within the folder")
    parser.add_argument("--check", action="store_true",
                        help="also build without preambles and shared front ends, and compare")
    parser.add_argument("--kernels", action="store_true",
                        help="time nothing; compare the kernels that clang and nvcc build")
    return parser.parse_args()


def prepare_sources(options, scratch):
    """Returns the source folder, and fills in what the options leave open."""
    folder = Path(options.sources)
    # A stranger's folder may hold any number of main functions.
    options.type = "static"
    options.settings = ""
    if options.sources in OWN:
        options.type = "executable"
        folder = scratch / "sources"
        for name, text in OWN[options.sources]().items():
            (folder / name).parent.mkdir(parents=True, exist_ok=True)
            (folder / name).write_text(text)
    if options.sources in KINDS:
        kind = KINDS[options.sources]
        options.archs, options.settings, options.type = kind.archs, kind.settings, "executable" if kind.link else "static"
        options.glob, options.edit, options.peers, options.cold = ["k*"], "none", "clang", True
    options.files = sorted({str(file.relative_to(folder))
                            for pattern in options.glob or ["**/*.cu"] for file in folder.glob(pattern)})
    cuda = sorted((name for name in options.files if name.endswith(".cu")),
                  key=lambda name: (folder / name).stat().st_size)
    if not cuda and options.sources not in KINDS:
        sys.exit(f"{folder} has no .cu file. Give a folder, or one of: {', '.join(OWN)}.")
    options.edit = options.edit or cuda[len(cuda) // 2]
    return folder


def describe_cold_build(plugin):
    for reason in re.findall(r"Using nvcc.*because.*", plugin.log):
        print(reason)
    disk = sum(file.stat().st_size for file in plugin.cache.rglob("*") if file.is_file())
    memory = resource.getrusage(resource.RUSAGE_CHILDREN).ru_maxrss * 1024
    print(f"The cache holds {disk / 1e6:.0f} MB. The largest process took {memory / 1e6:.0f} MB.")


def race(builder, options):
    """Returns the seconds of each scenario."""
    source = builder.folder / "src" / options.edit
    original = b"" if options.cold else source.read_bytes()
    idle = []

    def build():
        """The plugin's idle time is taken between its builds, because a machine's speed drifts."""
        if builder.name == "plugin":
            idle.append(builder.build("-Dcuda.skip"))
        return builder.build()

    def save(number):
        kernel = f"\n__global__ void benchmark_edit(int *out) {{ *out = {number}; }}\n"
        source.write_bytes(original + kernel.encode())

    def edit(number):
        save(number)
        return build()

    def after_clean():
        builder.clean()
        return build()

    # Compiler caches distrust files that have only just been written.
    time.sleep(2)
    seconds = {"cold": builder.build()}
    seconds["tools"] = builder.tool_seconds
    if builder.name == "plugin":
        describe_cold_build(builder)
    if options.cold:
        skips = range(options.runs if builder.name == "plugin" else 0)
        return seconds | {"idle": median([builder.build("-Dcuda.skip") for _ in skips] or [0])}
    seconds["nothing changed"] = median(build() for _ in range(options.runs + 4))
    if builder.name == "plugin" or builder.launcher:
        seconds["after clean"] = median(after_clean() for _ in range(options.runs))
        seconds["configure"] = getattr(builder, "configuring", 0)
    seconds["first edit"] = edit(0)
    seconds["second edit"] = edit(100)
    seconds["later edits"] = median(edit(number + 1) for number in range(options.runs))
    seconds["later edits, watched"] = seconds["later edits"]
    if type(builder) is Plugin:
        seconds["later edits, watched"] = median(builder.watch(
            [lambda number=number: save(-1 - number) for number in range(options.runs + 2)]))
        print(f"The jobs of the last watched edit took {builder.job_seconds():.2f} s.")
    if options.header:
        with open(builder.folder / "src" / options.header, "a") as header:
            header.write("\nint benchmark_declaration();\n")
        seconds["header edit"] = build()
    seconds["idle"] = median(idle or [0])
    return seconds


def code_of(file):
    """An object's functions and the symbols that they use, in whatever order they are laid out."""
    listing = subprocess.run(["objdump", "-dr", "--no-show-raw-insn", "--no-addresses", file],
                             capture_output=True, text=True, check=True).stdout
    listing = re.sub(r"(?m)^.*file format.*| *(# )?<.*>$|(?<=\.bss)[+-]0x\w+", "", listing)
    # A preamble may change how an expression in a template's signature is mangled.
    listing = re.sub(r"(_Z\w*?X)\w*sr\d\w*", r"\1", listing)
    return sorted(listing.split("\n\n"))


def same_errors(plugin):
    """Whether a mistake in a kernel is reported alike with and without the speed-ups."""
    if plugin.options.edit == "none":
        return True
    with open(plugin.folder / "src" / plugin.options.edit, "a") as source:
        source.write("\n__global__ void benchmark_mistake() { undeclared(); }\n")
    errors = [plugin.errors(f"-Dcuda.preambles={value}") for value in ("true", "false")]
    return errors[0] == errors[1] and any("undeclared" in line for line in errors[0])


def compare_without_preambles(plugin):
    work, kept = plugin.folder / "target/cuda/work", plugin.folder / "with-preambles"
    shutil.move(work, kept)
    plugin.clean()
    seconds = plugin.build("-Dcuda.preambles=false", "-Dcuda.cache=false")
    counts = Counter()
    for file in kept.rglob("*"):
        other = work / file.relative_to(kept)
        if file.suffix not in (".ptx", ".o"):
            continue
        if file.read_bytes() == other.read_bytes():
            counts[f"{file.suffix} identical"] += 1
        elif file.suffix == ".o" and code_of(file) == code_of(other):
            counts[".o with the same code"] += 1
        else:
            counts["DIFFERENT"] += 1
            print(f"  differs: {file.relative_to(kept)}")
    counts["errors alike" if same_errors(plugin) else "DIFFERENT"] += 1
    print(f"Without preambles: cold {seconds:.1f} s; "
          + ", ".join(f"{count} {verdict}" for verdict, count in sorted(counts.items())))
    return "DIFFERENT" not in counts


def print_table(results, jobs):
    idle = results["plugin"]["idle"]
    peers = [name for name in results if name != "plugin"]
    print("| scenario | plugin | net | " + "".join(f"{name} | " for name in peers)
          + "gross ratio | net ratio |\n" + "|---" * (len(peers) + 5) + "|")
    for scenario in (each for each in SCENARIOS if each in results["plugin"]):
        gross = results["plugin"][scenario]
        net = gross if "watched" in scenario else max(gross - idle, 0.01)
        times = [results[name].get(scenario) for name in peers]
        best = min((each for each in times if each is not None), default=None)
        cells = [f"{each:.2f}" if each is not None else "" for each in [gross, net] + times]
        cells += [f"{best / own:.1f}x" if best else "" for own in (gross, net)]
        print(f"| {scenario} | " + " | ".join(cells) + " |")
    print(f"Seconds. Net is less {idle:.2f} s, the same mvn command with -Dcuda.skip.")
    if peers:
        tools = results["plugin"]["tools"]
        limit = min(results[name]["cold"] for name in peers) / (idle + tools / jobs)
        print(f"The compilers took {tools:.1f} CPU seconds of the plugin's cold build. "
              f"With only those and Maven's start, its ratio would be {limit:.2f}x.")
    for name in peers:
        if "configure" in results[name]:
            print(f"Of {name}'s time after clean, CMake's configure is {results[name]['configure']:.2f} s.")


def main():
    options = parse_options()
    with tempfile.TemporaryDirectory(prefix="cuda-benchmark-") as name:
        scratch = Path(name)
        sources = prepare_sources(options, scratch)
        if options.kernels:
            return kernels.compare(scratch, sources, options)
        plugin = Plugin(scratch / "plugin", sources, options)
        description, clang, toolkit = plugin.toolchain()
        peer_type = PlainClang if options.sources in KINDS else CMake
        if options.sources in PROJECTS:
            plugin, peer_type = PluginProject(scratch / "project", sources, options), CMakeProject
        if options.compiler == "nvcc" or options.sources in PROJECTS:
            # Clang is no peer for nvcc, and the projects are raced without compiler caches.
            options.peers = ",".join(peer for peer in options.peers.split(",")
                                     if not (options.compiler == "nvcc" and "clang" in peer)
                                     and not (options.sources in PROJECTS and "+" in peer)) or "none"
        print(f"{options.sources}: {len(options.files)} sources, archs {options.archs}, "
              f"{options.jobs} jobs, editing {options.edit}; {description}", flush=True)
        results = {"plugin": race(plugin, options)}
        for peer in [] if options.peers == "none" else options.peers.split(","):
            builder = peer_type(peer, scratch / peer.replace("+", "-"), sources, options, clang, toolkit)
            try:
                results[peer] = race(builder, options)
            except subprocess.CalledProcessError:
                print(f"{peer} cannot build these sources, and is left out.")
            finally:
                builder.stop()
        print_table(results, options.jobs)
        return 0 if not options.check or compare_without_preambles(plugin) else 1


if __name__ == "__main__":
    try:
        sys.exit(main())
    except subprocess.CalledProcessError:
        sys.exit("The benchmark stopped at the failure above.")

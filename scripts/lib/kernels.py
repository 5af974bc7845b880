"""Compares the kernels that the plugin builds with clang and with nvcc."""
import re
import subprocess
from collections import Counter
from statistics import geometric_mean

from builders import Plugin

FUNCTION = re.compile(r"(?m)^(?:\.\w+ )*\.(entry|func)\s+(?:\([^)]*\)\s*)?([\w$]+)")
MEANING = re.compile(r"(?<![\w.%$])((?:atom|red|fence|membar|w?mma|wgmma|ldmatrix|trap|brkpt)\b(?:\.[\w.:]+)?"
                     r"|\w+\.(?:approx|full)[\w.]*)(?=[\s;])")
# What each measure counts in a kernel's machine code.
MACHINE_CODE = {
    "instructions": r"/\*[0-9a-f]{4,}\*/ +(?!NOP)[@A-Z]",
    "accesses narrower than 128 bits": r"\b(?:LD|ST)[GS]?(?![\w.]*\.128)(?:\.[\w.]+)? ",
    "accesses without an address space": r"\b(?:LD|ST|ATOM)\.",
    "accesses to local memory": r"\b(?:LDL|STL)\b",
    "fences": r"\bMEMBAR\b",
}


def run(*command, text=None):
    return subprocess.run(command, input=text, capture_output=True, text=True, check=True).stdout


def by_plain_name(kernels):
    """The compilers mangle lambdas and file-local kernels differently."""
    names = run("c++filt", text="\n".join(re.sub(r"^__nv_static_\w+?_(?=_Z)|__intern__\w+$", "", name)
                                          for name in kernels)).splitlines()
    return dict(zip(names, kernels.values()))


def meanings(ptx):
    """For each kernel, its kinds of atomics, fences, tensor-core and approximate instructions, and traps."""
    heads = list(FUNCTION.finditer(ptx))
    bodies = {head[2]: re.sub(r"//.*", "", ptx[head.end():after.start() if after else None])
              for head, after in zip(heads, heads[1:] + [None])}

    def of(name, seen):
        kinds = {".".join(sorted(set(re.sub(r"^red", "atom", each).replace("add.s32", "add.u32").split("."))
                                 - {"global", "shared", "relaxed", "gpu", "rn"}))
                 for each in MEANING.findall(bodies[name])}
        for callee in set(re.findall(r"call(?:\.uni)?\s+(?:\([^)]*\),\s*)?([\w$]+)", bodies[name])) - seen:
            kinds |= of(callee, seen | {callee}) if callee in bodies else set()
        return kinds

    return by_plain_name({head[2]: of(head[2], {head[2]}) for head in heads if head[1] == "entry"})


def resources(cubin):
    """For each kernel, its registers, its stack and the counts of MACHINE_CODE."""
    usage = re.findall(r"Function (\S+):\s+REG:(\d+) STACK:(\d+)", run("cuobjdump", "-res-usage", cubin))
    code = dict(each.split("\n", 1) for each in run("cuobjdump", "-sass", cubin).split("Function : ")[1:])
    return by_plain_name({
        name: {"registers": int(registers), "bytes of stack and spills": int(stack)}
        | {measure: len(re.findall(pattern, code[name])) for measure, pattern in MACHINE_CODE.items()}
        for name, registers, stack in usage if name in code})


def paired(files, read):
    for ours, theirs in files:
        clang, nvcc = read(ours), read(theirs)
        yield from ((name, clang[name], nvcc[name]) for name in clang if name in nvcc)


def print_resources(cubins):
    kernels = list(paired(cubins, resources))
    print(f"| of {len(kernels)} kernels | clang | nvcc | mean ratio | kernels with a quarter more under clang | under nvcc |\n"
          + "|---" * 6 + "|")
    for measure in kernels[0][1]:
        pairs = [(clang[measure], nvcc[measure]) for _, clang, nvcc in kernels]
        ratios = [ours / theirs for ours, theirs in pairs if ours and theirs]
        print(f"| {measure} | {sum(a for a, _ in pairs)} | {sum(b for _, b in pairs)} | "
              + (f"{geometric_mean(ratios):.2f}" if ratios else "")
              + f" | {sum(a > 1.25 * b for a, b in pairs)} | {sum(b > 1.25 * a for a, b in pairs)} |")
    return kernels


def print_meanings(texts):
    kernels = list(paired(texts, lambda file: meanings(file.read_text(errors="replace"))))
    counts, examples = Counter(), {}
    for name, clang, nvcc in kernels:
        if clang != nvcc:
            difference = f"only clang {sorted(clang - nvcc)}, only nvcc {sorted(nvcc - clang)}"
            counts[difference] += 1
            examples.setdefault(difference, name)
    print(f"{len(kernels) - counts.total()} of {len(kernels)} kernels have the same kinds of instructions.")
    for difference, count in counts.most_common():
        print(f"  {count}: {difference}, as in {examples[difference][:100]}")


def compare(scratch, sources, options):
    """Builds the device code with each compiler, and prints both comparisons."""
    options.settings += "<mode>device-only</mode>"
    for options.compiler in ("clang", "nvcc"):
        Plugin(scratch / options.compiler, sources, options).build()
    clang, nvcc = (scratch / compiler / "target/cuda/work" for compiler in ("clang", "nvcc"))
    for pattern, show in (("*.cubin", print_resources), ("*.ptx", print_meanings)):
        show([(file, nvcc / file.relative_to(clang)) for file in sorted(clang.rglob(pattern))])

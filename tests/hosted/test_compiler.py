"""The page's compiler and its CUDA headers, under Node, against NVIDIA's headers and NumPy."""

import re

import numpy as np
import pytest
import scipy.special

from stridewise.places import ROOT
from stridewise.process import run
from swtools.build import Build
from swtools.hosted.compiling import Compiler
from swtools.hosted.proving import compile_and_run

#: CUDA's Programming Guide allows each of these an error of 1 ulp or more, and a root none.
NAMES = "exp exp2 expm1 log log2 log10 log1p sin cos tan atan sinh tanh cbrt erf"
ULPS = dict.fromkeys(NAMES.split(), 1) | {"sqrt": 0}
INPUTS = np.float32(np.exp(np.random.default_rng(1).uniform(-20, 4.4, 200)))
CALLS = ", ".join(f"{name}f(x)" for name in ULPS)
MATHS = f"""#include <cstdio>
#include <initializer_list>
__global__ void k(float x) {{ printf("{" %a" * len(ULPS)}\\n", {CALLS}); }}
int main() {{
  for (float x : {{{", ".join(f"{float(x).hex()}f" for x in INPUTS)}}}) k<<<1, 1>>>(x);
  return cudaDeviceSynchronize();
}}
"""

TYPES = (ROOT / "lib/browser/include/sw_cuda/runtime_types.h").read_text()


def numbers_program():
    """Prints every constant, size and offset that our header declares."""
    terms = re.findall(r"\b(cuda\w+) = \d", TYPES)
    for name, body in re.findall(r"^struct (\w+) \{(.*?)^\};", TYPES, re.MULTILINE | re.DOTALL):
        members = re.findall(r"(\w+)(?:\[\d+\])?[,;]", body)
        terms += [f"offsetof({name}, {m})" for m in members if not m.startswith("sw_")]
        terms.append(f"sizeof({name})")
    terms += [f"alignof({t}{n})" for t in ("char", "short", "float", "longlong") for n in (2, 3)]
    lines = "".join(f'  std::printf("{term} %d\\n", int({term}));\n' for term in terms)
    includes = "#include <cuda_runtime.h>\n#include <cstddef>\n#include <cstdio>\n"
    return f"{includes}int main() {{\n{lines}}}\n"


def kernel(body, before=""):
    return f"""{before}__global__ void k(float* p, int i) {{
{body}
}}
int main() {{ float* p; cudaMalloc(&p, 256); cudaMemset(p, 0, 256);
  k<<<1, 1>>>(p, 1); return cudaDeviceSynchronize(); }}
"""


SHARED = "__shared__ __align__(16) float t[16]; "
MISALIGNED = {
    "reference": SHARED
    + "reinterpret_cast<float4&>(t[i]) = *(float4*)p; __syncthreads(); *p = t[2 * i];",
    "pointer": SHARED
    + "*reinterpret_cast<float4*>(&t[i]) = *(float4*)p; __syncthreads(); *p = t[2 * i];",
    "c_pointer": SHARED + "*(float4*)&t[i] = *(float4*)p; __syncthreads(); *p = t[2 * i];",
    "c_reference": "(float2&)p[4] = (const float2&)p[i];",
}
REFUSED = {
    "no_include": (kernel("*p = __half2float(__float2half(*p));"), "__float2half"),
    "no_vector": ("int main() { return std::vector<int>(0).size(); }", "vector"),
    "no_sort": ("#include <vector>\nvoid f(int* p) { std::sort(p, p + 2); }", "'sort'"),
    "no_library": (kernel("sw::global_row_col();", "namespace sw = stridewise;\n"), "namespace"),
    "thrust": ("#include <thrust/sort.h>\n", "The page has no <thrust/sort.h>"),
    "graph": ("int main() { cudaGraphCreate(0, 0); }", "`cudaGraphCreate`"),
    "bad_cast": (kernel("reinterpret_cast<float4>(*p);"), "| reinterpret_cast<float4>(*p);"),
    "wide": (kernel("*p = (__int128(i) << 100) / (long long)(p[1] + 3);"), "cannot translate"),
}
LEFT_OUT = """#include <stridewise/stridewise.cuh>
#include <format>
#include <iterator>
#include <memory>
#include <vector>
int main() {
  std::vector<char> text;
  std::format_to(std::back_inserter(text), "{} {}", *std::make_shared<bool>(true), 3);
  std::fwrite(text.data(), 1, text.size(), stdout);
}
"""
PROGRAMS = {"maths": MATHS, "numbers": numbers_program(), "left_out": LEFT_OUT}
PROGRAMS |= {name: kernel(body) for name, body in MISALIGNED.items()}
PROGRAMS |= {name: text for name, (text, _) in REFUSED.items()}


@pytest.fixture(scope="module")
def results(site, tmp_path_factory):
    folder = tmp_path_factory.mktemp("programs")
    jobs = []
    for name, text in PROGRAMS.items():
        (folder / name).write_text(text)
        jobs.append(
            {"name": name, "files": {"/p.cu": folder / name}, "parts": ["/p.cu"], "runs": [[]]}
        )
    compiler = Compiler(Build().folder / "browser")
    return dict(
        zip(
            PROGRAMS, compile_and_run(compiler.node, compiler.folder / "editing", jobs), strict=True
        )
    )


def printed(result):
    assert result["errors"] == ""
    return "".join(text for stream, text in result["runs"][0]["output"] if stream == 1)


def test_the_maths_functions_are_as_accurate_as_cuda_documents(results):
    rows = [
        list(map(float.fromhex, line.split())) for line in printed(results["maths"]).splitlines()
    ]
    for (name, ulps), ours in zip(ULPS.items(), np.array(rows).T, strict=True):
        function = getattr(np, name, None) or getattr(scipy.special, name)
        exact = np.float32(function(np.float64(INPUTS)))
        assert (np.abs(ours - exact) <= ulps * np.spacing(np.abs(exact))).all(), name


def test_what_the_precompiled_library_leaves_out_can_still_be_included(results):
    assert printed(results["left_out"]) == "true 3"


def test_constants_and_layouts_are_nvidias(results, tmp_path):
    (tmp_path / "n.cpp").write_text(PROGRAMS["numbers"])
    run(["nvcc", "-cudart=none", "n.cpp", "-o", "n"], cwd=tmp_path).checked()
    theirs = run([tmp_path / "n"]).checked().stdout.splitlines()
    assert len(theirs) > 100
    assert printed(results["numbers"]).splitlines() == theirs


@pytest.mark.parametrize("name", MISALIGNED)
def test_a_misaligned_vector_faults_however_it_is_cast(results, name):
    assert results[name]["errors"] == ""
    assert results[name]["runs"][0]["report"]["faults"][0]["kind"] == "misaligned"


@pytest.mark.parametrize("name", REFUSED)
def test_what_is_lacking_is_named(results, name):
    assert REFUSED[name][1] in results[name]["errors"]

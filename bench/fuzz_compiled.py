"""Coverage-guided fuzzing of the compiled module's reader of what clients send, under AddressSanitizer.

Run with `python -m bench.fuzz_compiled --seconds 600`. It needs Linux, clang and the `fuzz` extra.
What the module accepts must be what plain Python reads. An input that breaks a rule is saved as `crash-...`.
"""

import argparse
import importlib
import json
import os
import subprocess
import sys
import tempfile
from pathlib import Path

import atheris
import msgpack

ROOT = Path(__file__).parents[1]
INPUTS = ["1:down:fire", "2:up:left:12.5", "3:aim:-1.5e3:7.25:3:0.25", "4:stick:-0.5:1E-2"]
TEXT, BINARY, MASKED = 0x81, 0x82, 0x80


def framed(kind: int, payload: bytes) -> bytes:
    """Its mask is zero, so that the fuzzer sees the payload that the reader does."""
    return bytes([kind, MASKED | len(payload), 0, 0, 0, 0]) + payload


def build(folder: str) -> None:
    flags = "-O1 -g -fsanitize=address,fuzzer-no-link"
    tools = {"CC": "clang", "LDSHARED": "clang -shared", "CFLAGS": flags}
    command = [sys.executable, "setup.py", "-q", "build_ext", "--build-lib", folder, "--build-temp", folder]
    subprocess.run(command, cwd=ROOT, env=os.environ | tools, check=True, capture_output=True)
    if not any(Path(folder).glob("vimp_host/native/loops*.so")):
        sys.exit("The module did not compile. Install clang, with its sanitizers' runtime.")


def fuzz(folder: Path, seconds: int) -> None:
    from vimp_host import native
    from vimp_host.server.net.framing import framed_inputs

    native.__path__[:] = [str(folder / "vimp_host" / "native")]
    compiled = importlib.import_module("vimp_host.native.loops").framed_inputs

    def check(data: bytes) -> None:
        for read in data, framed(TEXT, data[:125]), framed(BINARY, data[:125]):
            if (inputs := compiled(read, 7)) is not None:
                assert repr(inputs) == repr(framed_inputs(read, 7))

    (corpus := folder / "corpus").mkdir()
    messages = [[5, text, *time] for text in INPUTS for time in ([], [100], [70_000])]
    seeds = [json.dumps(it, separators=(",", ":")).encode() for it in messages]
    seeds += [*map(msgpack.packb, messages), b"".join(framed(TEXT, seed) for seed in seeds)]
    for number, seed in enumerate(seeds):
        (corpus / str(number)).write_bytes(seed)
    atheris.Setup([sys.argv[0], str(corpus), f"-max_total_time={seconds}", "-max_len=448"], check)
    atheris.Fuzz()


def main() -> None:
    parser = argparse.ArgumentParser(prog="python -m bench.fuzz_compiled", description=__doc__)
    parser.add_argument("--seconds", type=int, default=60)
    parser.add_argument("--built", type=Path, help=argparse.SUPPRESS)
    options = parser.parse_args()
    if options.built:
        return fuzz(options.built, options.seconds)
    sanitized = {
        "LD_PRELOAD": str(Path(atheris.path(), "asan_with_fuzzer.so")),
        "ASAN_OPTIONS": "detect_leaks=0",  # The interpreter never frees everything.
        "PYTHONMALLOC": "malloc",  # Python's own allocator would hide a read past an object's end.
        "VIMP_PURE_PYTHON": "1",
    }
    with tempfile.TemporaryDirectory() as folder:
        build(folder)
        again = [
            sys.executable,
            "-m",
            "bench.fuzz_compiled",
            f"--seconds={options.seconds}",
            f"--built={folder}",
        ]
        sys.exit(subprocess.run(again, env=os.environ | sanitized).returncode)


if __name__ == "__main__":
    main()

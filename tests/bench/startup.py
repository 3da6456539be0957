#!/usr/bin/env python3
"""Times `flags`, the front end and a shim against `nvcc --version`.

Usage: startup.py PROGRAM [NVCC]. Needs hyperfine and GNU time.
"""

from __future__ import annotations

import shutil
import subprocess
import sys
import tempfile
from pathlib import Path

sys.dont_write_bytecode = True
from measure import medians_ms, peak_mib


def compare_with_nvcc(program: str, nvcc: str, folder: Path) -> None:
    flags = [program, "flags", "--cuda", "13.0", "75.."]
    # With no input file nvcc stops at once, so the difference is not lost in the time of a compile.
    arguments = subprocess.run(flags, check=True, capture_output=True, text=True).stdout.split()
    subprocess.run([program, "shim", folder / "shim", "--nvcc", nvcc, "--override", "75.."], check=True, capture_output=True)
    peer, empty, own, direct, wrapped, shimmed = medians_ms(
        [[nvcc, "--version"], ["true"], flags, [nvcc, *arguments], [program, nvcc, *arguments],
         [str(folder / "shim/bin/nvcc"), "-arch=sm_80"]], 100, folder)
    for name, time in (("nvcc --version", peer), ("an empty program", empty), ("flags --cuda 13.0 75..", own),
                       ("added by the front end", wrapped - direct), ("added by a shim", shimmed - direct)):
        print(f"{name:24} {time:5.2f} ms  {time / peer:4.2f} of nvcc --version")
    print(f"peak memory of flags     {peak_mib(flags, folder):.1f} MiB")


def main(program: str, nvcc: str = "nvcc") -> None:
    with tempfile.TemporaryDirectory() as folder:
        compare_with_nvcc(str(Path(program).resolve()), shutil.which(nvcc) or sys.exit(f"{nvcc} was not found"), Path(folder))


if __name__ == "__main__":
    main(*sys.argv[1:])

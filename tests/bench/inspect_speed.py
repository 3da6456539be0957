#!/usr/bin/env python3
"""Times `nvcc-arch inspect` against cuobjdump on a large library, on ten times as many images, and in archives.

Needs hyperfine, GNU time, unzip, tar and zstd.
"""

from __future__ import annotations

import argparse
import json
import os
import shlex
import shutil
import subprocess
import sys
import tempfile
import zipfile
from pathlib import Path

sys.dont_write_bytecode = True
sys.path.insert(0, str(Path(__file__).resolve().parent.parent / "inspect"))
import layouts
from measure import peak_mib

IMAGES_PER_MODULE = ("sm_80", "compute_80")


def median_seconds(command: list[str], runs: int, folder: Path) -> float:
    report = folder / "times.json"
    subprocess.run(["hyperfine", "--shell=none", "--style=none", "--warmup=1", f"--runs={runs}",
                    f"--export-json={report}", shlex.join(command)], check=True, stderr=subprocess.DEVNULL)
    return json.loads(report.read_text())["results"][0]["median"]


def count_images(program: str, path: Path) -> int:
    answer = json.loads(subprocess.run([program, "inspect", "--json", path], capture_output=True, check=False).stdout)
    return sum(image["count"] for image in answer["files"][0]["images"])


def compare_with_peer(program: str, cuobjdump: str, library: Path, folder: Path) -> int:
    ours, theirs = [program, "inspect", str(library)], [cuobjdump, "-lelf", "-lptx", str(library)]
    count = count_images(program, library)
    listed = len(subprocess.run(theirs, check=True, capture_output=True).stdout.splitlines())
    if count != listed:
        sys.exit(f"inspect finds {count} images, and cuobjdump {listed}")
    their_time = median_seconds(theirs, 3, folder)
    print(f"{library.name}: {library.stat().st_size / 1e6:.0f} MB, {count} images")
    print(f"  cuobjdump        {their_time * 1000:8.1f} ms  {peak_mib(theirs, folder):7.1f} MiB")
    for name, command in ("inspect", ours), ("inspect --quick", [*ours, "--quick"]):
        our_time = median_seconds(command, 30, folder)
        print(f"  {name:15}  {our_time * 1000:8.1f} ms  {peak_mib(command, folder):7.1f} MiB"
              f"  {their_time / our_time:.0f} times as fast")
    return count


def pack(library: Path, folder: Path) -> list[Path]:
    wheel, conda, part = folder / "k.whl", folder / "k.conda", folder / "pkg-k.tar.zst"
    with zipfile.ZipFile(wheel, "w", zipfile.ZIP_DEFLATED, compresslevel=1) as archive:
        archive.write(library, f"k/{library.name}")
    subprocess.run(["tar", "--zstd", "--dereference", "-cf", part, "-C", library.parent, library.name], check=True)
    with zipfile.ZipFile(conda, "w") as archive:
        archive.write(part, part.name)
    return [wheel, conda]


def compare_with_unpacking(program: str, archive: Path, folder: Path) -> None:
    path, into = shlex.quote(str(archive)), shlex.quote(str(folder / "unpacked"))
    if archive.suffix == ".conda":
        part = shlex.quote(str(folder / "part.zst"))
        subprocess.run(f"unzip -p {path} 'pkg-*' >{part}", shell=True, check=True)
        decompress = f"zstd -q --test {part}"
        unpack = f"mkdir -p {into} && unzip -p {path} 'pkg-*' | tar --zstd -x -C {into}"
    else:
        decompress = shlex.join([sys.executable, "-m", "zipfile", "--test", str(archive)])
        unpack = f"unzip -qo {path} -d {into}"
    ours = [program, "inspect", str(archive)]
    own, alone, unpacked = (median_seconds(command, 3, folder) for command in (ours, ["sh", "-c", decompress], ["sh", "-c", unpack]))
    shutil.rmtree(folder / "unpacked")
    print(f"{archive.name}: {archive.stat().st_size / 1e6:.0f} MB, in {own:.2f} s and {peak_mib(ours, folder):.0f} MiB")
    print(f"  {own / alone:.2f} of decompressing alone, {own / unpacked:.2f} of unpacking")


def show_growth(program: str, count: int, folder: Path) -> None:
    print("generated libraries:")
    times = []
    for factor in (1, 10):
        path = folder / f"{factor}.so"
        modules = count * factor // len(IMAGES_PER_MODULE)
        path.write_bytes(layouts.elf([(".nv_fatbin", layouts.container(*IMAGES_PER_MODULE) * modules)]))
        command = [program, "inspect", str(path)]
        times.append(median_seconds(command, 30, folder))
        print(f"  {count_images(program, path):6} images  {times[-1] * 1000:6.1f} ms  {peak_mib(command, folder):5.1f} MiB")
    print(f"  ten times the images take {times[1] / times[0]:.1f} times as long")


def many_files(count: int, folder: Path) -> str:
    content = layouts.elf([(".nv_fatbin", layouts.container("sm_75", "sm_80", "sm_86", "sm_90", "sm_120", "compute_120"))])
    (folder / f"{count}-files").mkdir()
    for number in range(count):
        (folder / f"{count}-files" / f"kernel{number}.o").write_bytes(content)
    return str(folder / f"{count}-files")


def show_many_files(program: str, folder: Path) -> None:
    """It fails where they do not fit in 256 MiB of address space."""
    command = ["prlimit", f"--as={256 << 20}", program, "inspect", many_files(100_000, folder), "--gpu", "h100", "--json"]
    print(f"100,000 files, as JSON: {median_seconds(command, 1, folder):.1f} s, {peak_mib(command, folder):.0f} MiB")


def default_library() -> Path | None:
    nvcc = shutil.which("nvcc")
    roots = [*([Path(nvcc).parent.parent] if nvcc else []), Path("/usr/local/cuda")]
    return next((path for root in roots for path in root.glob("lib*/libcublasLt.so.13")), None)


def main() -> None:
    tools = Path(os.environ.get("NVCC_ARCH_TEST_COMPONENTS", "components")) / "tools" / "bin"
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("program", help="the nvcc-arch to measure")
    parser.add_argument("--library", type=Path, default=default_library(), help="by default libcublasLt.so.13")
    parser.add_argument("--cuobjdump", default=shutil.which("cuobjdump", path=tools) or shutil.which("cuobjdump"),
                        help="by default from NVCC_ARCH_TEST_COMPONENTS, or else PATH")
    parser.add_argument("--archive", type=Path, action="append",
                        help="a wheel or .conda; may be repeated; by default both, made of the library")
    arguments = parser.parse_args()
    if not arguments.library or not arguments.cuobjdump:
        parser.error("the library or cuobjdump was not found; name them with --library and --cuobjdump")
    with tempfile.TemporaryDirectory() as folder:
        count = compare_with_peer(arguments.program, arguments.cuobjdump, arguments.library, Path(folder))
        show_growth(arguments.program, count, Path(folder))
        show_many_files(arguments.program, Path(folder))
        for archive in arguments.archive or pack(arguments.library, Path(folder)):
            compare_with_unpacking(arguments.program, archive, Path(folder))


if __name__ == "__main__":
    main()

"""What real device links leave in a file: stubs, separable code, cudadevrt and LTO."""

import inspecting
import support
from inspecting import counts, cuobjdump_counts, gencode
from layouts import elf

LIST = "80-real;90"
FLAGS = gencode("sm_80", "sm_90", "compute_90")
NESTED_LAUNCH = "__global__ void child() {}\n__global__ void parent() { child<<<1, 1>>>(); }\nint main() {}\n"


class Links(inspecting.TestCase):
    def setUp(self):
        super().setUp()
        self.write("k.cu", inspecting.PROGRAM_SOURCE)

    def nvcc(self, *arguments, version="13.2"):
        self.succeed(support.nvcc(version), *arguments)

    def test_the_stub_in_a_plain_program_is_counted_but_not_judged(self):
        self.nvcc("-c", *FLAGS, "k.cu")
        for linker in "bfd", "gold", "lld":
            with self.subTest(linker):
                self.nvcc("-dlink", "-arch=sm_75", "k.o", "-o", "stub.o")
                libraries = support.component("nvcc-13.2/targets/*/lib")
                self.succeed("g++", f"-fuse-ld={linker}", "k.o", "stub.o", f"-L{libraries}", "-lcudart_static", "-o", "k")
                self.assertEqual(self.images("k"), {"sm_75": 1, "sm_80": 1, "sm_90": 1, "compute_90": 1})
                self.assertEqual(self.runs("k", "75,80,120"), ["no", "sass", "ptx"])
                self.assert_holds("k", LIST)
        self.assertRegex(self.inspect("k").stdout, r"75 +SASS .* link stub, no kernels\n")
        self.succeed("ld", "-r", "k.o", "stub.o", "-o", "merged.o")
        self.assert_holds("merged.o", LIST)

    def test_the_stub_of_an_optimised_link(self):
        """The host compiler drops the wrapper that marks it."""
        self.write("host.cpp", "int main() {}\n")
        for version in "12.0", "13.2":
            self.nvcc("-c", "-Xcompiler=-fPIC", *gencode("sm_80"), "k.cu", version=version)
            long_options = [f"-L{self.folder}/{'deep' * 50}{number}" for number in range(10)]
            for options in [], ["-shared", "-Xcompiler=-fuse-ld=lld", "-Xfatbin=-compress-all", *long_options]:
                with self.subTest(version=version, shared=bool(options)):
                    self.nvcc("-O2", "-arch=sm_75", *options, "k.o", "-o", "k", version=version)
                    self.assertEqual(self.images("k"), {"sm_75": 1, "sm_80": 1})
                    self.assertEqual(self.runs("k", "75,80"), ["no", "sass"])
                    self.assert_holds("k", "80-real")
            for options in [], ["-Xfatbin=-compress-all"]:
                with self.subTest(version=version, options=options):
                    self.nvcc("-O2", "-arch=all-major", *options, "host.cpp", "-o", "host", version=version)
                    self.assertEqual(self.runs("host", "75,80"), [])

    def test_the_smallest_kernels_are_no_stubs_though_nothing_registers_them(self):
        self.write("k.ptx", ".version 8.0\n.target sm_50\n.address_size 64\n.entry k() { ret; }\n")
        for version, target in ("12.0", "50"), ("13.0", "75"), ("13.2", "75"):
            for options in [], ["-Xfatbin=-compress-all"]:
                with self.subTest(version=version, options=options):
                    self.nvcc("-fatbin", *gencode(f"sm_{target}"), *options, "k.ptx", version=version)
                    self.write("k.so", elf([(".nv_fatbin", (self.folder / "k.fatbin").read_bytes())]))
                    self.assertEqual(self.runs("k.so", f"{target},90"), ["sass", "no"])

    def test_a_program_that_nvcc_only_linked(self):
        (self.folder / "bin").mkdir()
        self.nvcc(self.write("host.cpp", "int main() {}\n"), "-o", "bin/host")
        self.nvcc(*FLAGS, "k.cu", "-o", "bin/k")
        result = self.inspect("bin/host", "--gpu", "80", "--driver", "470")
        self.assertEqual((result.returncode, result.stderr), (0, ""))
        self.assertIn("no verdict", result.stdout)
        self.assertEqual(self.inspect("bin/host", "--driver", "470", "--cuda", "13.2").returncode, 0)
        self.assertEqual(len(self.report("bin")["files"]), 2)
        self.assertEqual(self.inspect("bin", "--expect", LIST).returncode, 0)
        self.assertEqual(self.inspect("bin/host", "--expect", LIST).returncode, 1)

    def test_the_empty_stub_of_a_program_with_only_ptx(self):
        self.nvcc(*gencode("compute_80"), "k.cu", "-o", "k", version="12.0")
        self.assertEqual(self.runs("k", "75,80"), ["no", "ptx"])
        self.assert_holds("k", "80-virtual")

    def test_separable_code(self):
        for version in "12.4", "13.2":
            self.nvcc("-dc", *FLAGS, "k.cu", version=version)
            self.nvcc("-dlink", *FLAGS, "k.o", "-o", "link.o", version=version)
            self.nvcc(*FLAGS, "k.o", "-o", "k", version=version)
            self.succeed("ar", "rc", "k.a", "k.o", "link.o")
            for name in "k.o", "link.o", "k.a", "k":
                with self.subTest(version=version, name=name):
                    self.assertEqual(self.images(name), cuobjdump_counts(self.folder / name))
                    self.assertEqual(self.runs(name, "75,86,120"), ["no", "sass", "no" if name == "link.o" else "ptx"])
                    self.assert_holds(name, LIST)
                    self.assert_holds(name, "80;90-real", "--expect-linked")
                    self.assertEqual(self.differences(name, "86;90", "--expect-linked"), (["sm_86"], ["sm_80"]))
            self.assertEqual(counts(self.file("k")["link_inputs"]), self.images("k.o"))
            self.assertEqual(self.differences("k", "80;90-real"), (["compute_80"], ["compute_90"]))
        self.succeed("objcopy", "--remove-section=__nv_relfatbin", "k")
        self.assertEqual(self.runs("k", "86,120"), ["sass", "no"])

    def test_a_link_for_other_targets_than_the_compile(self):
        self.nvcc("-dc", *FLAGS, "k.cu")
        self.nvcc("-arch=sm_75", "k.o", "-o", "k")
        self.assertEqual(self.images("k"), {"sm_75": 1})
        self.assertEqual(self.runs("k", "75"), ["no"])
        self.assertEqual(self.differences("k", "75", "--expect-linked"), (["sm_75"], []))
        self.assertEqual(self.differences("k", LIST), (["sm_80", "sm_90"], []))
        self.assertIn("help: give the device link the same targets", self.inspect("k", "--expect", LIST).stderr)

    def test_the_advice_to_link_anew_is_given_only_where_it_works(self):
        helped = ["--expect", "80-real;90a-real"], ["--expect", "80;90a", "--expect-linked"], ["--gpu", "h100"]
        beyond_help = ["--expect", "80-real;86-real;90a-real"], ["--expect", "80-real"], ["--gpu", "t4,h100"]
        self.nvcc("-dc", *gencode("sm_80", "sm_90a"), "k.cu")
        self.nvcc(*gencode("sm_90"), "k.o", "-o", "wrong")
        self.nvcc(*gencode("sm_80", "sm_90a"), "k.o", "-o", "right")
        for options in *helped, *beyond_help:
            with self.subTest(options):
                wrong = self.inspect("wrong", *options)
                self.assertEqual(wrong.returncode, 1)
                self.assertEqual("help: give the device link the same targets" in wrong.stderr, options in helped)
                self.assertEqual(self.inspect("right", *options).returncode, 0 if options in helped else 1)

    def test_specific_code_in_a_link_for_the_plain_target(self):
        """cuobjdump tells whether the link got the kernel."""
        # It takes all three to see both outcomes, so the whole test skips without them.
        for lookup, name in (support.nvcc, "13.0"), (support.nvcc, "13.2"), (support.tool, "cuobjdump"):
            lookup(name)
        outcomes = set()
        for version, code in ("13.0", "compute_90a"), ("13.0", "sm_90a"), ("13.2", "sm_90a"):
            with self.subTest(version=version, code=code):
                self.nvcc("-dc", "-Xcompiler=-fPIC", *gencode(code), "k.cu", version=version)
                self.nvcc("-shared", *gencode("sm_90"), "k.o", "-o", "k.so", version=version)
                self.nvcc("-dlink", *gencode("sm_90"), "k.o", "-o", "link.o", version=version)
                has_kernel = "kernel" in self.succeed(support.tool("cuobjdump"), "-res-usage", "link.o").stdout
                outcomes.add(has_kernel)
                self.assertEqual(self.runs("k.so", "h100"), ["sass" if has_kernel else "no"])
                self.assertEqual(self.differences("k.so", "90", "--expect-linked")[0], [] if has_kernel else ["sm_90"])
        self.assertEqual(outcomes, {True, False})
        self.assertIn("help: give the device link the same targets", self.inspect("k.so", "--gpu", "h100").stderr)

    def test_cudadevrt_brings_targets_that_do_not_count(self):
        self.write("nested.cu", NESTED_LAUNCH)
        self.nvcc("-rdc=true", *FLAGS, "nested.cu", "-o", "k")
        self.assertIn("sm_75", counts(self.file("k")["link_inputs"]))
        self.assertRegex(self.inspect("k").stdout, r"75 +SASS .* link input, cudadevrt\n")
        self.assertEqual(self.runs("k", "75,80,120"), ["no", "sass", "ptx"])
        self.assert_holds("k", LIST)

    def test_separable_code_with_only_ptx(self):
        self.nvcc("-rdc=true", *gencode("compute_80"), "k.cu", "-o", "k")
        self.assertEqual(self.runs("k", "75,86"), ["no", "ptx"])
        self.assert_holds("k", "80-virtual", "--expect-linked")
        self.assertEqual(self.differences("k", "90-virtual", "--expect-linked"), (["compute_90"], ["compute_80"]))

    def test_lto(self):
        for version in "12.9", "13.2":
            with self.subTest(version):
                self.nvcc("-dc", *gencode("lto_80", "lto_120f"), "k.cu", version=version)
                self.assertEqual(self.images("k.o"), {"lto_80": 1, "lto_120f": 1})
                self.assert_holds("k.o", "80-real;120f-real")
                self.assertEqual(self.differences("k.o", "80-real;90-real"), (["sm_90"], ["lto_120f"]))
                self.assertIn("only after a device link with -dlto", self.inspect("k.o", "--gpu", "80").stderr)
                self.nvcc("-dlto", *gencode("sm_80", "sm_120f"), "k.o", "-o", "k", version=version)
                self.assertEqual(self.images("k"), {"sm_80": 1, "sm_120f": 1})
                self.assertEqual(self.runs("k", "80,90,121"), ["sass", "no", "sass"])
                self.assert_holds("k", "80-real;120f-real")
                self.assert_holds("k", "80;120f", "--expect-linked")


support.main()

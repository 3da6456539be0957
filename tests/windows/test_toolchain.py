"""toolchains/windows-msvc.cmake, as far as Linux goes: the real CMake and nvcc, with clang-cl as cl.

No CMake here has the Visual Studio generators, so `visual_studio` sets the variables that they would.
"""

import os
import shlex
import shutil
from pathlib import Path

import support
from examples import example

TOOLCHAIN = support.SOURCE / "toolchains" / "windows-msvc.cmake"
BUILD_A_KERNEL = "enable_language(CUDA)\nadd_library(kernel STATIC kernel.cu)\n"
CHECK_LANGUAGE = "include(CheckLanguage)\ncheck_language(CUDA)\n"
# Stops where CMake would start on nvcc, which takes seconds.
ONLY_THE_CHECK = """
function(stop)
  message(FATAL_ERROR "got past the check")
endfunction()
variable_watch(CMAKE_CUDA_COMPILER_ID_FLAGS_ALWAYS stop)
enable_language(CUDA)
"""


def visual_studio(toolset, cuda, msvc=None, folder=""):
    variables = {"CMAKE_GENERATOR_TOOLSET": toolset, "CMAKE_VS_PLATFORM_TOOLSET": "v143",
                 "CMAKE_VS_PLATFORM_TOOLSET_CUDA": cuda, "CMAKE_VS_PLATFORM_TOOLSET_CUDA_CUSTOM_DIR": folder}
    if msvc:
        variables.update(CMAKE_CXX_COMPILER_ID="MSVC", CMAKE_CXX_COMPILER_VERSION=msvc)
    return "".join(f"set({name} [[{value}]])\n" for name, value in variables.items())


class Case(support.TestCase):
    def setUp(self):
        super().setUp()
        self.folder /= "Program Files (x86)"
        self.write("kernel.cu", support.KERNEL)
        self.clang_cl = support.tool("clang").resolve().with_name("clang-cl")
        if not self.clang_cl.exists():
            support.missing("clang-cl")
        self.cmake = support.tool("cmake")

    def script(self, name, text):
        path = self.write(name, f"#!/bin/sh\n{text}\n")
        path.chmod(0o755)
        return path

    def cl(self, msc_ver, folder="prompt"):
        return self.script(f"{folder}/cl", f'exec {self.clang_cl} -fmsc-version={msc_ver} "$@"')

    def toolkit(self, version, name=None, header=None):
        """A folder laid out as on Windows, around the real nvcc."""
        root = self.folder / (name or f"CUDA/v{version}")
        self.script(root / "bin/nvcc.exe", f'exec "{support.nvcc(version)}" "$@"')  # a link would lead to the real header
        if header:
            self.write(root / "include/crt/host_config.h", header)
        return root

    def toolsets(self, *versions):
        for version in versions:
            (self.folder / "VS/VC/Tools/MSVC" / version).mkdir(parents=True)
        return self.folder / "VS"

    def configure(self, body, *options, toolchain=TOOLCHAIN, **env):
        """Everything that CMake printed, without the indentation that it adds."""
        shutil.rmtree(self.folder / "build", ignore_errors=True)
        self.write("CMakeLists.txt", f"cmake_minimum_required(VERSION 3.22)\nproject(app NONE)\n{body}")
        env["PATH"] = f"{self.folder / 'prompt'}{os.pathsep}{os.environ['PATH']}"
        self.result = self.attempt(self.cmake, "-B", "build", "-G", "Ninja", "--toolchain", toolchain,
                                   f"-DNVCC_ARCH_EXECUTABLE={support.PROGRAM}", *options, env=env)
        return "\n".join(line.removeprefix("   ")
                         for line in (self.result.stdout + self.result.stderr).splitlines()) + "\n"

    def built_images(self):
        self.assertEqual(self.result.returncode, 0, self.result.stderr)
        self.succeed(self.cmake, "--build", "build")
        return support.built_images(self.folder / "build/libkernel.a")


class DeveloperPrompt(Case):
    def check(self, cuda, *options, **env):
        return self.configure(ONLY_THE_CHECK, f"-DCMAKE_CUDA_COMPILER={support.nvcc(cuda)}", *options, **env)

    def test_the_example_with_an_installed_copy(self):
        self.succeed(self.cmake, "--install", support.BUILD, "--prefix", self.folder / "nvcc-arch")
        self.cl(1944)
        words = shlex.split(example("ninja"))
        toolchain = words[words.index("--toolchain") + 1].replace("C:", str(self.folder))
        log = self.configure(BUILD_A_KERNEL, "-DNVCC_ARCH_EXECUTABLE=", words[-1], toolchain=toolchain,
                             CUDACXX=support.nvcc("13.0"))
        self.assertIn("CUDA 13.0 accepts MSVC 1944", log)
        self.assertEqual(self.built_images(), {"sm_80", "sm_90", "compute_90"})

    def test_a_hard_coded_list_and_the_advisory_on_the_oldest_cmake(self):
        self.cmake = support.component("cmake-3.22/bin/cmake")
        self.cl(1944)
        body = BUILD_A_KERNEL + 'set_property(TARGET kernel PROPERTY CUDA_ARCHITECTURES "35;120-real")'
        log = self.configure(body, "-DNVCC_ARCH_UNSUPPORTED=drop", CUDACXX=support.nvcc("12.9"))
        self.assertIn("[cccl-windows-long]", log)
        self.assertEqual(self.built_images(), {"sm_120"})

    def test_the_ends_of_the_range(self):
        for cuda, msc_ver, fits in (("12.2", 1939, True), ("12.2", 1940, False), ("12.4", 1940, True),
                                    ("13.0", 1916, False), ("13.0", 1920, True), ("13.0", 1950, False)):
            with self.subTest(cuda=cuda, msc_ver=msc_ver):
                self.cl(msc_ver)
                log = self.check(cuda)
                self.assertIn(f"CUDA {cuda} {'accepts' if fits else 'does not accept'} MSVC {msc_ver}", log)
                self.assertEqual("got past the check" in log, fits)

    def test_what_is_installed_is_named(self):
        self.cl(1944)
        toolkit = self.toolkit("12.8")
        log = self.check("12.2", VSINSTALLDIR=f"{self.toolsets('14.29.30133', '14.38.33130', '14.44.35207')}\\",
                         CUDA_PATH_V12_8=toolkit, CUDA_PATH_V12_1=self.toolkit("12.1"))
        self.assertIn("vcvarsall.bat x64 -vcvars_ver=14.38.33130\n", log)
        self.assertIn(f'the installed CUDA 12.8, with "-DCMAKE_CUDA_COMPILER={toolkit}/bin/nvcc.exe"', log)

    def test_what_to_install(self):
        for cuda, msc_ver, toolsets, nearest in (("13.0", 1916, "14.20..14.49", "12.9"), ("12.9", 1950, "14.10..14.49", "13.2")):
            self.cl(msc_ver)
            log = self.check(cuda)
            self.assertIn(f"add an MSVC toolset in the range {toolsets}", log)
            self.assertIn(f"or install CUDA {nearest},", log)
        self.cl(1999)
        self.assertNotIn("install CUDA", self.check("13.2"))

    def test_the_host_compiler_that_nvcc_is_told_of_counts(self):
        self.cl(1944)
        older = self.cl(1929, "older one")
        for options, env in (([f"-DCMAKE_CUDA_HOST_COMPILER={older}"], {}), ([], {"NVCC_CCBIN": older}),
                             ([f'-DCMAKE_CUDA_FLAGS=-O2 -ccbin "{older.parent}"'], {})):
            self.assertIn("accepts MSVC 1929", self.check("12.2", *options, **env))

    def test_only_the_user_allows_an_unsupported_compiler(self):
        self.cl(1944)
        self.assertNotIn("allow-unsupported", self.check("12.2") + (self.folder / "build/CMakeCache.txt").read_text())
        for options, env in ((["-DCMAKE_CUDA_FLAGS=-allow-unsupported-compiler"], {}),
                             ([], {"NVCC_APPEND_FLAGS": "-O2 --allow-unsupported-compiler"})):
            log = self.check("12.2", *options, **env)
            self.assertIn("warning: CUDA 12.2 does not accept MSVC 1944", log)
            self.assertIn("got past the check", log)

    def test_outside_a_developer_prompt(self):
        log = self.configure("set(CMAKE_HOST_WIN32 1)" + ONLY_THE_CHECK, CUDACXX=support.nvcc("12.9"))
        self.assertIn("run CMake from the x64 Native Tools Command Prompt", log)

    def test_on_a_machine_that_is_not_windows(self):
        log = self.check("12.9")
        self.assertIn("there is no MSVC to check; resolving as for Windows, but building for Linux", log)
        self.assertNotIn("warning", log.lower())
        self.assertIn("help: leave CMAKE_SYSTEM_NAME unset", self.check("12.9", "-DCMAKE_SYSTEM_NAME=Windows"))

    def test_check_language_says_why_it_found_nothing(self):
        cl = self.cl(1944, "../refused")
        for self.cmake in (support.component("cmake-3.22/bin/cmake"), support.tool("cmake")):
            log = self.configure(CHECK_LANGUAGE, CUDACXX=support.nvcc("12.2"), CUDAHOSTCXX=cl.resolve())
            self.assertIn("warning: CUDA 12.2 does not accept MSVC 1944", log)
            self.assertIn("CUDA compiler - NOTFOUND", log)
            self.assertEqual(self.result.returncode, 0, log)

    def test_check_language_does_not_overrule_the_project(self):
        self.cl(1944)
        nvcc = self.toolkit("12.2") / "bin/nvcc.exe"
        policy = self.write("mine.yaml", 'toolkits: {"12.2": {msvc: 1930..}}')
        log = self.configure(CHECK_LANGUAGE + ONLY_THE_CHECK, f"-DNVCC_ARCH_POLICY={policy}", CUDACXX=nvcc)
        self.assertIn(f"CUDA compiler - {nvcc}", log)
        self.assertIn("CUDA 12.2 accepts MSVC 1944", log)

    def test_without_a_header_a_project_can_change_the_range(self):
        self.cl(1944)
        nvcc = self.toolkit("12.2") / "bin/nvcc.exe"
        for limits, verdict in (("1930..", "accepts"), ("..1943", "does not accept"), ("1944", "accepts")):
            self.write("nvcc-arch.yaml", f'toolkits: {{"12.2": {{msvc: {limits}}}}}')
            self.assertIn(f"CUDA 12.2 {verdict} MSVC 1944", self.configure(ONLY_THE_CHECK, CUDACXX=nvcc))


class VisualStudio(Case):
    def test_the_example(self):
        words = shlex.split(example("visual-studio"))
        cuda = words[words.index("-T") + 1].partition("=")[2]
        # CMake's test of the compiler would hand a toolset on to Ninja, which takes none.
        body = visual_studio("", cuda, "19.44.35207.1") + BUILD_A_KERNEL
        log = self.configure(body, words[-1], CUDACXX=support.nvcc(cuda))
        self.assertIn(f"CUDA {cuda} accepts MSVC 1944", log)
        self.assertEqual(self.built_images(), {"sm_80", "sm_90", "compute_90"})

    def test_the_example_of_a_mismatch(self):
        instance = f"set(CMAKE_GENERATOR_INSTANCE [[{self.toolsets('14.39.33519', '14.44.35207')}]])\n"
        log = self.configure(visual_studio("cuda=12.2", "12.2", "19.44.35207.1") + instance + ONLY_THE_CHECK)
        self.assertIn(example("mismatch"), log)

    def test_other_fields_of_the_toolset_are_kept(self):
        instance = f"set(CMAKE_GENERATOR_INSTANCE [[{self.toolsets('14.29.30133', '14.44.35207')},version=18.0.1.2]])\n"
        body = visual_studio("v145,cuda=C:\\My CUDA\\,version=14.50,host=x64", "12.9", "19.50.1") + instance
        log = self.configure(body + ONLY_THE_CHECK, CUDA_PATH_V13_2=self.toolkit("13.2"))
        self.assertIn('-T "v143,cuda=C:\\My CUDA,host=x64,version=14.44.35207"', log)
        self.assertIn('-T "v145,version=14.50,host=x64,cuda=13.2"', log)

    def test_a_folder_in_either_layout_beats_the_nvcc_on_path(self):
        for name, inner in (("installed", ""), ("unpacked", "/nvcc")):
            self.toolkit("12.1", name + inner)
            folder = f"{self.folder / name}\\"
            log = self.configure(visual_studio(f"cuda={folder}", "12.9", "19.44.1", folder) + ONLY_THE_CHECK)
            self.assertIn("CUDA 12.1 does not accept MSVC 1944", log)

    def test_the_installed_header_has_the_last_word(self):
        real = support.component("nvcc-12.2/targets/*/include/crt/host_config.h").read_text()
        for index, (limit, expected) in enumerate(((">= 1940", "1910..1939"), (">= 1943", "1910..1942"), ("> 1943", "1910..1943"))):
            toolkit = self.toolkit("12.2", f"toolkit {index}", real.replace(">= 1940", limit))
            log = self.configure(visual_studio("", "12.2", "19.44.1") + ONLY_THE_CHECK, CUDA_PATH_V12_2=toolkit)
            self.assertIn(f"it accepts _MSC_VER {expected}\n", log)

    def test_a_toolkit_newer_than_the_policy_is_not_refused(self):
        log = self.configure(visual_studio("cuda=99.0", "99.0", "19.99.1") + ONLY_THE_CHECK)
        self.assertIn("it is not known whether CUDA 99.0 accepts MSVC 1999", log)
        self.assertIn("got past the check", log)

    def test_a_project_without_cxx_has_a_small_one_ask(self):
        stand_in = self.script("cmake", f"""printf '%s\\n' "$@" >"$2/arguments"
CFLAGS=-fmsc-version=1941 exec {self.cmake} "$1" "$2" "$3" "$4" -G Ninja --toolchain {Path(__file__).with_name("clang-cl.cmake")}""")
        log = self.configure(visual_studio("host=x64", "12.2") + f"set(CMAKE_COMMAND [[{stand_in}]])" + ONLY_THE_CHECK)
        self.assertIn("CUDA 12.2 does not accept MSVC 1941", log)
        arguments = (self.folder / "build/CMakeFiles/NvccArchMsvc/arguments").read_text()
        self.assertIn("-DCMAKE_GENERATOR_TOOLSET=host=x64\n", arguments)

    def test_a_compiler_that_would_be_ignored(self):
        log = self.configure(visual_studio("", "12.9", "19.44.1") + ONLY_THE_CHECK, CUDACXX=support.nvcc("12.2"))
        self.assertIn(f"Visual Studio ignores {support.nvcc('12.2')}, and uses CUDA 12.9", log)
        self.assertIn("CUDA 12.9 accepts MSVC 1944", log)

    def test_the_compiler_that_check_language_found_is_not_ignored(self):
        found = "set(CMAKE_CUDA_COMPILER [[{}]])".format(self.toolkit("12.9") / "bin/nvcc.exe")
        log = self.configure(visual_studio("", "12.9", "19.44.1") + found + ONLY_THE_CHECK)
        self.assertIn("CUDA 12.9 accepts MSVC 1944", log)
        self.assertNotIn("ignores", log)

    def test_no_integration(self):
        body = visual_studio("host=x64", "", "19.44.1")
        root = self.toolkit("12.9")
        self.assertIn("help: run CUDA's installer again", self.configure(body + ONLY_THE_CHECK, CUDA_PATH=root))
        (root / "extras/visual_studio_integration/MSBuildExtensions").mkdir(parents=True)
        log = self.configure(body + ONLY_THE_CHECK, CUDA_PATH=f"{root}\\")
        self.assertIn(example("integration").replace("C:/CUDA/v12.9", str(root)).replace('-T "', '-T "host=x64,'), log)
        self.assertNotIn("got past the check", log)

    def test_check_language_says_that_there_is_no_integration(self):
        log = self.configure(visual_studio("", "", "19.44.1") + CHECK_LANGUAGE, CUDACXX=self.folder / "none")
        self.assertIn("warning: No CUDA toolset found", log)
        self.assertEqual(self.result.returncode, 0, log)

    def test_a_cmake_that_is_too_old(self):
        self.cmake = support.component("cmake-3.22/bin/cmake")
        self.assertIn("need CMake 3.25", self.configure(visual_studio("", "12.9", "19.44.1") + ONLY_THE_CHECK))


support.main()

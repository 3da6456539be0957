"""`nvcc-arch cmake`, which reads lists, flags and sources for the package."""

import json

import support


class Questions(support.TestCase):
    def about(self, question, text, *operands):
        result = self.succeed(support.PROGRAM, "cmake", question, "--json", "--", self.write("text", text), *operands)
        return json.loads(result.stdout)

    def test_which_lists_keep_their_spelling(self):
        for typed, keeps in {"80;90a-real;;100f-virtual;": True, "all-major": True, "OFF": True, "8.0": False, "80 90": False,
                             "ALL": False, "all;80": False, ";80": False, "80-REAL": False, "sm_80": False, "none": False,
                             "70;80": False, "101": False}.items():
            with self.subTest(typed):
                answer = self.answer("cmake", "flags", "--cuda=13.0", "--unsupported=nearest", typed)
                self.assertEqual((answer.get("error"), answer["keeps_spelling"]), (None, keeps))

    def test_what_is_wrong_with_a_list(self):
        for typed, kinds in {"70;101": {"is_only_unsupported"}, "70;RAPIDS": {"is_no_list"}, "70;native": {"lacks_gpu"},
                             "8.6(9.0)": set()}.items():
            with self.subTest(typed):
                answer = self.answer("cmake", "flags", "--cuda=13.0", typed, env=support.fake_driver())
                self.assertTrue(answer["error"])
                self.assertEqual({key for key in ("is_only_unsupported", "is_no_list", "lacks_gpu") if answer[key]}, kinds)

    def test_the_list_for_a_ptx_file(self):
        for resolved, expected in {"86-real;90": "86-real", "75;80": "75", "90a-real;100": "90a-real;100", "90a": "90a"}.items():
            self.assertEqual(self.about("ptx-list", resolved)["list"], expected)

    def test_architecture_flags_among_options(self):
        for options, flag in {
            "-O2;-gencode;arch=compute_80,code=sm_80": "-gencode arch=compute_80,code=sm_80",
            '--generate-code "arch=compute_80,code=sm_80"': '--generate-code "arch=compute_80,code=sm_80"',
            "SHELL:-arch all-major": "-arch all-major",
            "$<IF:$<CONFIG:Debug>,-G,--offload-arch=sm_80>": "--offload-arch=sm_80",
            "$<$<COMPILE_LANGUAGE:CXX>:-Werror>;$<$<COMPILE_LANGUAGE:CUDA>:-arch=native>": "-arch=native",
            "-DA=1|2 --cuda-gpu-arch=sm_80": "--cuda-gpu-arch=sm_80",
            "-arch=sm_75 -arch=sm_80": "-arch=sm_80",
            "-arch=sm_75 -march=native -arch x86_64 --offload-arch=gfx90a -DX=-arch=sm_80 -arch": None,
        }.items():
            with self.subTest(options):
                found = self.about("arch-flags", f"app|here|{options}\n", "-arch=sm_75")["found"]
                self.assertEqual(found, [{"flag": flag, "place": "here"}] if flag else [])

    def test_each_target_gives_its_first_flag_and_no_flag_comes_twice(self):
        lines = "a|1|-O2\na|2|-arch=sm_80\na|3|-arch=sm_86\nb|4|-arch=sm_80\nb|5|-arch=sm_89\nc|6|-arch=sm_90\n"
        self.assertEqual([each["place"] for each in self.about("arch-flags", lines)["found"]], ["2", "6"])

    def test_flags_that_ask_for_a_device_link(self):
        for options, flag in {"-O2;-rdc;true": "-rdc true", "$<1:--relocatable-device-code=true>": "--relocatable-device-code=true",
                              "--device-c": "--device-c", "-rdc=false -Dx=-dc -dcx -rdc": None}.items():
            self.assertEqual(self.about("device-link", options)["flag"], flag)

    def test_custom_commands_that_run_nvcc(self):
        for text, runs in {
            'add_custom_target(t COMMENT "a # \\" )" COMMAND "${CUDAToolkit_NVCC_EXECUTABLE}" -V)': True,
            "ADD_CUSTOM_COMMAND (OUTPUT k # (old)\r\n  COMMAND\r\n  nvcc k.cu)": True,
            "# add_custom_target(t COMMAND nvcc -V)": False,
            'message("add_custom_target(t COMMAND nvcc -V)")': False,
            "add_custom_target(t COMMAND echo nvcc)\nexecute_process(COMMAND nvcc -V)": False,
            'add_custom_target(t COMMAND nvcc-arch "open \\': False,
        }.items():
            with self.subTest(text):
                files = self.write("one/CMakeLists.txt", ""), self.write("other one/CMakeLists.txt", text)
                self.assertEqual(self.about("custom-commands", "".join(f"{file}\n" for file in files)).get("file"),
                                 str(files[1]) if runs else None)

    def test_what_it_cannot_answer(self):
        for words, code in ((), "usage"), (("riddle",), "usage"), (("arch-flags",), "usage"), (("ptx-list", "absent"), "io"):
            self.assertEqual([each["code"] for each in self.answer("cmake", *words)["diagnostics"]], [code])
        self.assertNotIn("cmake", self.succeed(support.PROGRAM, "help").stdout)


if __name__ == "__main__":
    support.main()

"""Seeded whole command lines, with and without an override or a default. `nvcc --dryrun` is the judge."""

import os
import random
import re
from collections import Counter

import support

COUNT = int(os.environ.get("NVCC_ARCH_TEST_COMMANDS", "100"))
MODES = ["-c k.cu", "-dc k.cu", "k.cu", "-ptx k.cu", "-cubin k.cu", "-fatbin k.cu", "-E k.cu", "-dlink a.o", "-dc p.ptx",
         "-dc -dlto k.cu", "-c -dlto -x cu k.cpp", "-dlto k.cu", "-dlink -dlto a.o", "-dc -dlto p.ptx", "-c -dlto host.cpp"]
WRAPPINGS = ["{}"] * 3 + ["[{}]"] * 3 + ['"{}"', '\\"{}\\"', "'{}'", "[{}", '"[{}]"', '["{}"]']
LISTS = {"86": {86}, "80-real;90": {80, 90}, "80-real;90-virtual": {80, 90}, "80-virtual": {80}, "75-real;86-real": {75, 86}}


def random_option(rng):
    number = rng.choice([75, 80, 86, 90])
    codes = rng.sample([f"sm_{number}", f"compute_{number}", "sm_90"], rng.randint(1, 2))
    listed = rng.choice(WRAPPINGS).format(rng.choice([","] * 7 + [", "]).join(codes))
    misspelt = rng.choice([f"-arch={number}", f"-arch=SM_{number}", f"-gencode=arch=sm_{number},code=sm_{number}",
                           f"-gencode=arch=compute_{number},code=sm_{number},code=compute_{number}"])
    return rng.choice([[misspelt], [f"-arch={codes[0]}"], ["-gencode", f"arch=compute_{number},code={codes[0]}"],
                       [f"-gencode=arch=compute_{number},code={codes[0]}"], [f"-gencode=arch=compute_{number},code={listed}"],
                       [f"-arch=compute_{number}", f"-code={listed}"]])


def is_left_to_nvcc(mode, words):
    """Whether these pass depends on the release, or on which flag named a code."""
    text = " ".join(words)
    is_mixed = "-gencode" in text and "-arch" in text and "-code" not in text
    return (is_mixed and ("p.ptx" in mode or "-cubin" in mode)) or ("-dlto" in mode and re.search(r"code=(\S|, )*compute_", text) and ("p.ptx" in mode or "-gencode" not in text))


class Commands(support.TestCase):
    def placed(self, rng, words):
        """The arguments and variables that give nvcc these words."""
        place = rng.choice(["line", "line", "file", "variable"]) if words and " " not in "".join(words) else "line"
        if place == "file":
            return ["-optf", self.write("flags.rsp", " ".join(map(rng.choice(["{}", '"{}"']).format, words)))], {}
        return (words, {}) if place == "line" else ([], {"NVCC_APPEND_FLAGS": " ".join(words)})

    def plan(self, *command, env):
        """What the front end said, and the plan without its temporary names; None where it was refused."""
        result = self.attempt(*command, "--dryrun", "--keep", env=env)
        said = "".join(re.findall(r"^(?:nvcc-arch: |  help: ).*\n", result.stderr, re.MULTILINE))
        lines = [line for line in result.stderr.splitlines() if line.startswith("#$")]
        return said, re.sub(r"tmpxft_\w+", "", "\n".join(lines)) if result.returncode == 0 else None

    def check_own_flags(self, nvcc, mode, words, arguments, env):
        _, expected = self.plan(nvcc, *mode, *arguments, env=env)
        said, plan = self.plan(support.PROGRAM, nvcc, *mode, *arguments, env=env)
        self.assertEqual(plan, expected, said)
        self.assertTrue(bool(said) == (plan is None) or (not said and is_left_to_nvcc(mode, words)), said)
        offered = re.search(r'write the flags "(.*?)"', said)
        if offered:
            kept = [word for word in mode if word != "-dlto" or "leave out -dlto" not in said]
            if "use -fatbin in place of -cubin" in said:
                kept = ["-fatbin" if word == "-cubin" else word for word in kept]
            said, plan = self.plan(support.PROGRAM, nvcc, *kept, *offered[1].split(), env={})
            self.assertTrue(plan and not said, f"{offered[0]}: {said}")
        return "mended" if offered else "taken" if plan else "explained"

    def check_list(self, nvcc, mode, arguments, env, variable, archs):
        said, plan = self.plan(support.PROGRAM, nvcc, *mode, *arguments, env={**env, variable: archs})
        if "[no-fit]" in said or ("-cubin" in mode and variable == "CUDAARCHS"):
            self.assertTrue({"-cubin", "-dlto"} & set(mode), said)
            self.assertEqual(plan is None, "error" in said)
            return "no fit"
        self.assertIsNotNone(plan, said)
        built = set(map(int, re.findall(r"(?:kind=\w+,sm=|-arch compute_|__CUDA_ARCH__=(?=\d\d0))(\d\d)", plan)))
        if "-ptx" in mode:
            self.assertEqual(built, {min(LISTS[archs])})
        elif not {"-E", "-cubin", "a.o", "host.cpp"} & set(mode):
            self.assertEqual(built, LISTS[archs])
        return "applied"

    def check_toolkit(self, version):
        nvcc, rng, outcomes = support.nvcc(version), random.Random(version), Counter()
        for name in ("k.cu", "k.cpp", "host.cpp", "a.o"):
            self.write(name, "")
        self.write("p.ptx", ".version 7.0\n.target sm_75\n.address_size 64\n")
        for _ in range(COUNT):
            mode = rng.choice(MODES).split()
            words = [word for _ in range(rng.choice([0, 1, 1, 1, 2])) for word in random_option(rng)]
            arguments, env = self.placed(rng, words)
            variable, archs = "NVCC_ARCH_OVERRIDE" if words else "CUDAARCHS", rng.choice(list(LISTS))
            with self.subTest(mode=mode, words=words, where=arguments[:1] or list(env), archs=archs):
                outcomes[self.check_own_flags(nvcc, mode, words, arguments, env)] += 1
                outcomes[self.check_list(nvcc, mode, arguments, env, variable, archs)] += 1
        self.assertEqual(len(outcomes), 5, outcomes)

    def test_the_oldest_toolkit(self):
        self.check_toolkit("12.0")

    def test_the_newest_toolkit(self):
        self.check_toolkit("13.2")


support.main()

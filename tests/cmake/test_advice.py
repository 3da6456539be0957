"""Follows the help that a configure prints, as its reader would. The next configure must pass."""

import collections
import os
import random
import re

import projects
import support

TOOLKITS = [row["cuda"] for row in support.table("toolkits.tsv")][5:]
TARGETS = [row["arch"][3:] for row in support.table("archs.tsv")][4:]
WORDS = ["Pascal", "Ampere", "Blackwell", "v100", "rtx5090", "thor", "all-major", "100..", "..61", "8.6(8.0)", "80-rael"]
POLICIES = ["version: 1", "allow: 80..86", "allow: 30..72 90..", "unsupported: drop",
            "advisories: [{id: never, when: {cuda: 12.3..12.9, arch: 90..}, level: error, message: never}]"]
VARIATIONS = [{"INIT": "MINIMAL"}, {"INIT": "UNSUPPORTED;drop"}, {"INIT": "UNSUPPORTED;error;PTX;listed"},
              {"NVCC_ARCH_UNSUPPORTED": "drop"}, {"NVCC_ARCH_UNSUPPORTED": "nearest"}, {"NVCC_ARCH_PTX": "highest"},
              {"CHOICES": "ONLY;70.."}, {"CHOICES": "NEEDS;bf16"}, {"CHOICES": "SUPPORTS;75..;90a"}]
UNSET = dict.fromkeys(["INIT", "CHOICES", "NVCC_ARCH_UNSUPPORTED", "NVCC_ARCH_PTX", "NVCC_ARCH_OVERRIDE"], "")

STEP = re.compile(r'use "(?P<list>[^"]+)"|configure with -D(?P<setting>\w+=\w+)'
                  r"|build with CUDA (?P<toolkit>[\d.]+)(?: \((?:or with [\d.]+, )?installed as (?P<installed>[^)]+)\))?")


def helps(printed, level):
    """The help lines of the diagnostics of one level, each with its diagnostic."""
    blocks = re.findall(rf"nvcc-arch: {level}: .*\n(?: {{4,}}.*\n)*", printed)
    return {text: block for block in blocks for text in re.findall(r"help: (.*)", block)}


class Advice(projects.ProjectTest):
    def attempt_with(self, variables):
        path = os.pathsep.join([str(support.nvcc("12.4").parent), str(support.nvcc("12.9").parent), os.environ["PATH"]])
        return self.attempt_configure(*(f"-D{name}={value}" for name, value in {**UNSET, **variables}.items()),
                                      env={"PATH": path})

    def random_list(self, rng):
        return ";".join(rng.choice(WORDS) if rng.random() < 0.2 else rng.choice(TARGETS) + rng.choice(["", "-real", "-virtual"])
                        for _ in range(rng.randint(1, 3)))

    def ways(self, text, diagnostic, variables):
        """The variables after each alternative of a help line, with the kinds of its steps. Other words fail."""
        for way in re.split(r", or (?=use|configure|build)", text):
            way = way.partition(", giving up ")[0]
            self.assertRegex(STEP.sub("", way), r"^( and )*$", text)
            steps = {kind: value for step in STEP.finditer(way) for kind, value in step.groupdict().items() if value}
            changed = dict(variables)
            if "list" in steps:
                is_override = "NVCC_ARCH_OVERRIDE" in variables and "ARCHS of app=" not in diagnostic
                changed["NVCC_ARCH_OVERRIDE" if is_override else "ARCHS"] = steps["list"]
            if "setting" in steps:
                changed.update([steps["setting"].split("=")])
            if "installed" in steps:
                yield {**changed, "TOOLKIT": steps["installed"]}, ["installed"]
            yield {**changed, "TOOLKIT": steps.get("toolkit", changed["TOOLKIT"])}, steps.keys() - {"installed"}

    def test_each_way_out_of_a_refusal_configures(self):
        self.use("advice")
        rng = random.Random(19)
        followed = collections.Counter()
        for _ in range(120):
            policy = rng.choice(POLICIES[:1] * 3 + POLICIES)
            self.write("my project/nvcc-arch.yaml", policy + "\n")
            variables = {"ARCHS": self.random_list(rng), **rng.choice(VARIATIONS + [{}] * 6),
                         "TOOLKIT": support.nvcc("13.0") if rng.random() < 0.25 else rng.choice(TOOLKITS)}
            if rng.random() < 0.2:
                variables["NVCC_ARCH_OVERRIDE"] = self.random_list(rng)
            printed = self.attempt_with(variables).stderr
            if "leaves nothing to build" in printed:
                continue  # that asks for the project's choice, and proposes none
            for text, diagnostic in helps(printed, "error").items():
                with self.subTest(policy=policy, variables=variables, help=text):
                    for changed, kinds in self.ways(text, diagnostic, variables):
                        result = self.attempt_with(changed)
                        self.assertEqual(result.returncode, 0, f"{changed}\n{result.stderr}")
                        followed.update(kinds)
        for kind in "list", "setting", "toolkit", "installed":
            self.assertGreaterEqual(followed[kind], 3, followed)

    def test_nearest_is_named_only_where_it_works(self):
        self.use("advice")
        for policy, archs, toolkit, passes, is_named in (
            ("version: 1", "70;80", "13.0", True, True),
            ("allow: 70 80", "70;80", "13.0", False, False),
            ("version: 1", "90a", "11.8", True, False),  # it would build without the instructions that were meant
        ):
            with self.subTest(policy=policy, archs=archs):
                self.write("my project/nvcc-arch.yaml", policy + "\n")
                variables = {"ARCHS": archs, "TOOLKIT": toolkit}
                result = self.attempt_with(variables)
                self.assertNotEqual(result.returncode, 0)
                self.assertEqual("-DNVCC_ARCH_UNSUPPORTED=nearest" in result.stderr, is_named, result.stderr)
                self.assertEqual(self.attempt_with({**variables, "NVCC_ARCH_UNSUPPORTED": "nearest"}).returncode == 0, passes)

    def test_lost_ptx_is_brought_back_by_a_cache_variable(self):
        self.use("advice")
        variables = {"ARCHS": "80-real;120", "TOOLKIT": "12.4", "NVCC_ARCH_UNSUPPORTED": "drop"}
        [text] = helps(self.attempt_with(variables).stderr, "warning")
        self.assertIn("-DNVCC_ARCH_PTX=highest", text)
        result = self.attempt_with({**variables, "NVCC_ARCH_PTX": "highest"})
        self.assertEqual(result.returncode, 0, result.stderr)
        self.assertNotIn("[no-ptx]", result.stderr)

    def test_a_target_that_may_not_be_built_gets_the_same_advice(self):
        self.use_snippet("add_library(spare EXCLUDE_FROM_ALL kernel.cu)\nset_property(TARGET spare PROPERTY CUDA_ARCHITECTURES 70 80)")
        options = "--toolchain", projects.toolchain(), "-DCMAKE_CUDA_ARCHITECTURES=OFF", "-DNVCC_ARCH_OVERRIDE="
        advice = r"if spare is built, it will fail: CUDA 13.0 cannot compile sm_70\n *help: .*"
        self.assertRegex(self.configure(*options).stderr, advice + "configure with -DNVCC_ARCH_UNSUPPORTED=nearest")
        self.write("my project/nvcc-arch.yaml", "allow: 70 80\n")
        printed = self.configure().stderr
        self.assertRegex(printed, advice + "build with CUDA 12.9")
        self.assertNotIn("nearest", printed)


if __name__ == "__main__":
    support.main()

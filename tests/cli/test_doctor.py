"""Following the help of a warning of `doctor` lifts the warning."""

import os
import random
import re
from collections import Counter

import support

TOOLKITS = ["11.8", "12.2", "12.8", "12.9", "13.0", "13.2"]
GPUS = ["gtx1080", "v100", "t4", "a100", "rtx4090", "h100", "b200", "rtx5090", "orin", "thor"]
DRIVERS = ["535", "550", "570", "580", "595"]
POLICIES = ["version: 1", "version: 1", "allow: 75..86", "allow: 80..", "allow: 50..86 100.."]
SETTINGS = [[], [], ["--ptx=highest"], ["--ptx=none"], ["--minimal"], ["--unsupported=drop"], ["--unsupported=nearest"]]
FLAGS = ["", "", "", "-arch=sm_80", "-arch=sm_70", "-arch=sm90", "-arch=sm_120", "-gencode=arch=compute_86,code=sm_86"]


class Help(support.TestCase):
    def diagnostics(self, words, **env):
        return self.answer("doctor", "--quick", *words, env={**support.fake_driver(), **env})["diagnostics"]

    def test_what_is_offered_in_place_of_nvccs_default_or_its_variables(self):
        rng = random.Random(self.id())
        followed = Counter()
        for _ in range(250):
            policy, flags = rng.choice(POLICIES), rng.choice(FLAGS)
            self.write("nvcc-arch.yaml", policy)
            words = ["--cuda", rng.choice(TOOLKITS), "--gpu", ",".join(rng.sample(GPUS, rng.choice([1, 2]))),
                     "--driver", rng.choice(DRIVERS), *rng.choice(SETTINGS)]
            for text in {each["help"] for each in self.diagnostics(words, NVCC_APPEND_FLAGS=flags) if each["help"]}:
                if found := re.fullmatch(r'build with the list "(.*)", as in CUDAARCHS', text):
                    env = {"CUDAARCHS": found[1]}
                elif found := re.fullmatch(r"put (.*) in place of the architecture flags there", text):
                    env = {"NVCC_APPEND_FLAGS": found[1]}
                else:
                    continue
                followed.update(env.keys())
                with self.subTest(policy=policy, words=words, flags=flags, help=text):
                    self.assertEqual([each for each in self.diagnostics(words, **env)
                                      if each["level"] == "error" or each["help"] == text or "will not run" in each["message"]], [])
        self.assertGreater(min(followed["CUDAARCHS"], followed["NVCC_APPEND_FLAGS"]), 5, followed)

    def test_path_and_cuda_home_that_disagree(self):
        for version in ("12.4", "12.9"):
            self.write(f"{version}/bin/nvcc", f'#!/bin/sh\nFAKE_NVCC_VERSION={version} exec "{support.FAKES}/bin/nvcc" "$@"\n').chmod(0o755)
        home, path = self.folder.resolve() / "12.9", f"{self.folder}/12.4/bin:{os.defpath}"
        (warning,) = self.diagnostics(["--gpu", "h100@580", "90"], CUDA_HOME=home, PATH=path)
        self.assertEqual((warning["code"], warning["help"]), ("toolkit-mismatch", f"put {home}/bin first on PATH"))
        self.assertEqual(self.diagnostics(["--gpu", "h100@580", "90"], CUDA_HOME=home, PATH=f"{home}/bin:{path}"), [])


support.main()

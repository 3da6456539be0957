"""GPUs by the names under which people rent, schedule and buy them."""

import json
import re

import support

INSTANCE = {"aws": "{}.2xlarge", "gcp": "{}-4g", "azure": "Standard_{}"}


class GpuNames(support.TestCase):
    def test_table(self):
        for row in support.table("gpu-names.tsv"):
            with self.subTest(**row):
                self.assertEqual(self.answer("explain", row["name"])["cc"], row["cc"])

    def test_each_instance_family_is_its_gpu(self):
        for row in support.table("cloud.tsv"):
            with self.subTest(**row):
                name = INSTANCE[row["cloud"]].format(row["family"].replace(r"(\d+)", "24").replace("?", ""))
                self.assertEqual(self.answer("explain", name)["cc"], self.answer("explain", row["gpu"])["cc"])

    def test_lines_of_slurm_and_lspci_and_names_on_boxes(self):
        for name, cc in (("gpu:l40s:4(IDX:0-3)", "8.9"), ("gres/gpu:a100=2", "8.0"), ("--gpus=h100:2", "9.0"), ("gpu:v100-32:8", "7.0"),
                         ("NVIDIA Corporation AD102GL [L6000 / RTX 6000 Ada Generation] (rev a1)", "8.9"),
                         ("01:00.0 0300: 10de:2204 (rev a1)", "8.6"), ("GA102 [GeForce RTX 3090]", "8.6"),
                         ('01:00.0 "3D controller" "NVIDIA Corporation" "TU104GL [Tesla T4]" -ra1 "Dell" "Device 2204"', "7.5"),
                         ("GRID RTX6000-24Q", "7.5"), ("GRID RTX6000P-24Q", "7.5"), ("NVIDIA RTX6000-Ada-48Q", "8.9"),
                         ("GeForce RTX 4090 Gaming OC", "8.9"), ("Dell T1000", "7.5"), ("HPE ProLiant NVIDIA A16 64GB", "8.6")):
            with self.subTest(name):
                self.assertEqual(json.loads(self.succeed(support.PROGRAM, "explain", "--json", "--", name).stdout)["cc"], cc)

    def test_lists_and_options_take_the_names_of_kokkos_lambda_and_mig(self):
        names = ["gpu_1x_rtx6000", "AMPERE86", "Kokkos_ARCH_HOPPER90", "NVIDIA B200 MIG 1g.23gb+me.all"]
        self.assertEqual(self.answer("flags", "--cuda", "12.9", "--format", "cmake", *names)["output"], "75-real;86-real;90-real;100")
        verdicts = self.answer("check", "--cuda", "12.9", "--gpu", ",".join(names), "75..")["verdicts"]
        self.assertEqual([verdict["cc"] for verdict in verdicts], ["7.5", "8.6", "9.0", "10.0"])

    def test_each_name_of_kokkos_is_a_family_and_one_of_its_members(self):
        rows = re.findall(r'^  "(\d+\.\d)": \[([a-z]+)(\d+)\]$', (support.SOURCE / "policy" / "gpus.yaml").read_text(), re.MULTILINE)
        self.assertGreater(len(rows), 20)
        for cc, family, number in rows:
            answer = self.answer("explain", f"Kokkos_ARCH_{family.upper()}{number}")
            self.assertEqual((answer["cc"], answer["family"].lower(), support.dotted(number)), (cc, family, cc))

    def test_what_is_not_one_gpu_is_refused(self):
        for name, why in (("Lenovo ThinkStation P620", "unknown GPU"), ("ASUS TUF Gaming A16 Radeon RX 7600S", "unknown GPU"),
                          ("HOPPER80", "unknown GPU"), ("Kokkos_ARCH_HOPPER90=OFF", "unknown GPU"), ("hopper90-virtual", "unknown GPU"),
                          ("gpu:k80,gpu:v100", "unknown GPU"), ("gpu:a100_v100:2", "unknown GPU"),
                          ("01:00.1 Audio device: NVIDIA Corporation GP100 High Definition Audio Controller (rev a1)", "unknown GPU"),
                          ("01:00.0 3D controller: NVIDIA Corporation GM107M [GeForce GTX 860M] (rev a2)", "several architectures")):
            with self.subTest(name):
                self.assertIn(why, self.attempt(support.PROGRAM, "explain", name).stderr)

    def test_spelling_alone_suggests_no_gpu_of_another_capability(self):
        for name, wrong in (("a9-highgpu-1g", "A2"), ("b150", "B300|B100|B200"), ("h150", "H100"), ("Ti", "T4"), ("c100", "[ABHPV]100")):
            with self.subTest(name):
                result = self.attempt(support.PROGRAM, "check", "--cuda", "12.9", "--gpu", name, "80")
                self.assertEqual(result.returncode, 2)
                self.assertIsNone(re.search(wrong, result.stderr), result.stderr)


support.main()

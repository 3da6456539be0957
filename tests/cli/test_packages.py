"""Published builds: the cases, the tables that the catalogue was written from, and whether the fixes work."""

import json
import re

import support

HOSTS = {"x86-64": ["--cpu", "x86-64"], "arm": ["--cpu", "arm"], "windows": ["--platform", "windows"]}


def images_in_table(text):
    """PyTorch writes 9.0+PTX for SASS and PTX, and Bazel compute_90."""
    images = set()
    for word in filter(None, re.split("[;,]", text)):
        number = re.sub(r"\D", "", word)
        images |= {f"sm_{number}", *([f"compute_{number}"] if re.search("PTX|compute", word) else [])}
    return images


def images_in_list(text):
    return {f"{kind}_{word.split('-')[0]}" for word in (text.split(";") if text else [])
            for kind in (["sm"] if word.endswith("-real") else ["sm", "compute"])}


class Packages(support.TestCase):
    def check(self, spec, gpu, driver):
        result = self.attempt(support.PROGRAM, "check", "--json", "--cpu", "x86-64", "--package", spec,
                              "--gpu", gpu, "--driver", driver)
        return result.returncode, json.loads(result.stdout)

    def test_the_cases(self):
        for row in support.table("packages.tsv"):
            with self.subTest(**row):
                status, answer = self.check(row["spec"], row["gpu"], row["driver"])
                self.assertEqual(status, {"no": 1, "status 2": 2}.get(row["expected"], 0))
                self.assertEqual({each["runs"] for each in answer["verdicts"]}, {row["expected"]} - {"status 2"})

    def test_the_catalogue_has_each_row_of_the_tables(self):
        for row in support.table("published-builds.tsv"):
            with self.subTest(**row):
                build, = self.answer("explain", row["spec"], *HOSTS[row["host"]])["builds"]
                self.assertEqual((build["cuda"] or "", images_in_list(build["list"])), (row["cuda"], images_in_table(row["list"])))

    def test_every_fix_passes(self):
        followed = 0
        for spec in ("torch==2.2.0+cu121", "torch==2.14.0+cu132", "torch==2.9.0", "tensorflow==2.21.0", "jax[cuda13]==0.8.0",
                     "cudnn==9.17", "nvidia/cuda:12.8.1-cudnn-runtime-ubuntu22.04", "pytorch/pytorch:2.9.1-cuda12.8-cudnn9-devel"):
            for gpu, driver in (("k80", "470"), ("k80", "550"), ("gtx1080", "590"), ("rtx3090", "470"), ("rtx4090", "535"),
                                ("h100", "545"), ("rtx5090", "550"), ("rtx5090", "580")):
                status, answer = self.check(spec, gpu, driver)
                for fix in answer.get("fixes", []):
                    followed += 1
                    with self.subTest(spec=spec, gpu=gpu, driver=driver, fix=fix):
                        self.assertEqual(status, 1)
                        self.assertEqual(self.check(fix["package"] or spec, gpu, fix["driver"] or driver)[0], 0)
        self.assertGreater(followed, 50)

    def test_the_retired_key_opens_whole_and_is_shown_as_rows(self):
        path = support.SOURCE / "tests" / "data" / "policy-version-1.yaml"
        self.write("shown.yaml", self.succeed(support.PROGRAM, "policy", "show", "--policy", path).stdout)
        shown = self.answer("policy", "show", "--policy", path)["policy"]
        targets = "8.0 8.6 8.9 9.0 10.0 10.3 10.7 12.0 12.1 88.0+PTX"
        self.assertEqual(shown["packages"], {"torch": {"builds": [{"index": "cu990", "cuda": "99.0", **dict.fromkeys(HOSTS, targets)}]}})
        self.assertNotIn("pytorch", shown)
        self.assertEqual(self.answer("policy", "show", "--policy", "shown.yaml")["policy"], shown)
        for policy in (path, "shown.yaml"):
            self.assertEqual(self.answer("explain", "h100", "--policy", policy, *HOSTS["x86-64"])["pytorch"],
                             ["cu126", "cu130", "cu132", "cu990"])

    def test_the_retired_key_keeps_all_that_it_does_not_give(self):
        tables = (support.SOURCE / "policy" / "packages.yaml").read_text(encoding="utf-8")
        rows = re.findall(r"offer: ([\d.]+), cuda: (\d+)\.(\d+)", re.search(r"(?s)\n  torch:.*?\n\n", tables)[0])
        self.assertGreater(len(rows), 40)
        self.write("named.yaml", json.dumps({"pytorch": {f"cu{major}{minor}": {} for _, major, minor in rows}}))
        for release in sorted({row[0] for row in rows}):
            for host in HOSTS.values():
                with self.subTest(release=release, host=host):
                    command = (support.PROGRAM, "explain", f"torch=={release}", *host)
                    self.assertEqual(self.attempt(*command, "--policy", "named.yaml").stdout, self.attempt(*command).stdout)

    def test_the_retired_key_takes_nothing_from_the_limit_on_rows(self):
        rows = [{"releases": f"9.{minor}", "cuda": "12.8", "x86-64": "9.0"} for minor in range(1000)]
        self.write("nvcc-arch.yaml", json.dumps({"packages": {"torch": {"builds": rows}}, "pytorch": {"cu128": {"ptx": True}}}))
        self.assertEqual(self.check("torch==9.999+cu128", "h100", "580")[0], 0)


support.main()

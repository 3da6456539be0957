"""A fleet gives exactly its GPUs and drivers, or status 2."""

import json
import random
import shlex

import support

GPUS = {"Tesla K80": "3.7", "Tesla P4": "6.1", "Tesla V100-SXM2-32GB": "7.0", "Tesla T4": "7.5", "NVIDIA A100-SXM4-40GB": "8.0",
        "NVIDIA A10G": "8.6", "NVIDIA GeForce RTX 4090": "8.9", "NVIDIA H100 80GB HBM3": "9.0", "t4": "7.5", "a100": "8.0"}
WHOLE_DRIVERS = ["470.57.02", "535.104.05", "550.54.15", "580.65.06"]
PLAIN = {"index": ["0", "1", "7"], "uuid": ["GPU-5fd3c1a2-0b1c"], "pstate": ["P0", "P2", "P5", "P8"], "hostname": ["n1", "gpu01", "g5"],
         "memory.total [MiB]": ["24564 MiB", "15360"], "power.limit [W]": ["450.00 W", "450.00", "70.00"], "queue": ["gpu", "debug"],
         "pci.bus_id": ["00000000:3B:00.0"], "ip": ["192.168.1.10"], "driver_model.current": ["[N/A]", "WDDM"]}
# Only their titles tell these from a GPU or a driver.
MISLEADING = {"host": ["dgx-a100", "h100", "t4", "p4"], "partition": ["gpu", "a100", "v100"], "power.draw [W]": ["412.37", "535.98", "61.20"],
              "clocks.sm [MHz]": ["585", "570", "1080", "1410"]}
GPU_TITLES = ["name", "gpu_name", "GPU Model", "gpu_type", "Product Name"]
# Titles too, but further down a file they may be cells of a row.
ROW_WORDS = ["GPU", "model"]
DRIVER_TITLES = ["driver_version", "Driver", "NVIDIA driver", "kmd_version"]
CUT_SHORT = "nvidia-smi --query-gpu=name,driver_version --format=csv"


def random_output(rng, has_header, is_well_formed, is_first):
    """The lines of one output, and the pairs of capability and driver that they hold."""
    others = {**PLAIN, **MISLEADING} if has_header or not is_well_formed else PLAIN
    columns = [(title, others[title]) for title in rng.sample(sorted(others), rng.randrange(5))]
    columns.append((rng.choice(GPU_TITLES + (ROW_WORDS if is_first or not is_well_formed else [])), "gpu"))
    has_driver = rng.random() < 0.7
    if has_driver:
        columns.append((rng.choice(DRIVER_TITLES + ([] if is_well_formed else ["version", "release"])), "driver"))
    if rng.random() < 0.3:
        columns.append(("compute_cap", "cc"))
    if not is_well_formed and rng.random() < 0.4:
        columns.append(rng.choice([("gpu", "second"), ("gpu2", "second"), ("name", MISLEADING["host"])]))
    # Nothing tells a lone number in a row without a header from a short driver.
    if not has_header and not has_driver:
        columns.append(("fan", ["30"]))
    rng.shuffle(columns)
    drivers = WHOLE_DRIVERS + (["551.86", "535"] if has_header or not is_well_formed else [])
    rows = [[title for title, _ in columns]] if has_header else []
    truth = set()
    for _ in range(rng.randint(1, 4)):
        gpu, second, driver = rng.choice(sorted(GPUS)), rng.choice(sorted(GPUS)), rng.choice(drivers) if has_driver else None
        values = {"gpu": gpu, "second": second, "driver": driver, "cc": GPUS[gpu]}
        rows.append([values[kind] if isinstance(kind, str) else rng.choice(kind) for _, kind in columns])
        truth |= {(GPUS[values[kind]], driver) for _, kind in columns if kind in ("gpu", "second")}
    separator, cell, prefix = rng.choice([",", ", ", ";", "\t", " | "]), rng.choice(["{}", '"{}"']), rng.choice(["", "", "a100: "])
    return [prefix + separator.join(map(cell.format, row)) for row in rows], truth


def smi_table(driver, *names, label="Driver Version", mode="Off"):
    border = "+-----------------------------------------+------------------------+----------------------+\n"
    gpus = "".join(f"| {index:3}  {name:28}{mode:>5}  |   00000000:{index:02}:00.0 Off |                    0 |\n"
                   "| N/A   31C    P4             52W /  400W |      87MiB /  40960MiB |      0%      Default |\n"
                   "|                                         |                        |              Enabled |\n" + border
                   for index, name in enumerate(names))
    return f"""\
Mon Mar  2 09:15:07 2026
+-----------------------------------------------------------------------------------------+
| NVIDIA-SMI 530.30.02              {label}: {driver:14} CUDA Version: 12.4     |
|-----------------------------------------+------------------------+----------------------+
| GPU  Name                 Persistence-M | Bus-Id          Disp.A | Volatile Uncorr. ECC |
| Fan  Temp   Perf          Pwr:Usage/Cap |           Memory-Usage | GPU-Util  Compute M. |
|=========================================+========================+======================|
{gpus}
+-----------------------------------------------------------------------------------------+
| MIG devices:                                                                            |
+------------------+----------------------------------+-----------+-----------------------+
| GPU  GI  CI  MIG |                     Memory-Usage |        Vol|        Shared         |
|==================+==================================+===========+=======================|
|  0    1   0   0  |              37MiB / 19968MiB    | 42    N/A |  3   0    2    0    0 |
+------------------+----------------------------------+-----------+-----------------------+

+-----------------------------------------------------------------------------------------+
| Processes:                                                                              |
|  GPU   GI   CI        PID   Type   Process name                              GPU Memory |
|=========================================================================================|
|    0   N/A  N/A      4090    C+G   C:\\a100\\train.exe                           N/A      |
|    0      2080      C   python                                                   535MiB |
|  No running processes found                                                             |
+-----------------------------------------------------------------------------------------+
"""


class Fleets(support.TestCase):
    def read(self, text):
        """The pairs of capability and driver, or else the errors."""
        result = self.attempt(support.PROGRAM, "check", "--json", "--cuda", "11.8", "--fleet", self.write("fleet", text), "37")
        answer = json.loads(result.stdout)
        if result.returncode == 2:
            return [each["rendered"] for each in answer["diagnostics"]]
        return {(verdict["cc"], verdict["driver"]) for verdict in answer["verdicts"]}

    def random_fleet(self, seed, is_well_formed):
        rng = random.Random(seed)
        lines, truth = [], set()
        count = rng.randint(1, 3)
        bare = rng.randint(0, count)
        for number in range(count):
            more, pairs = random_output(rng, number >= bare, is_well_formed, number == 0)
            lines += more
            truth |= pairs
        return rng.choice(["\n", "\r\n"]).join(lines), truth

    def test_a_well_formed_fleet_is_read(self):
        for seed in range(300):
            text, truth = self.random_fleet(seed, True)
            self.assertEqual(self.read(text), truth, f"seed {seed}\n{text}")

    def test_no_gpu_or_driver_is_dropped_or_changed(self):
        refused = 0
        for seed in range(500):
            text, truth = self.random_fleet(seed, False)
            found = self.read(text)
            if isinstance(found, list):
                refused += 1
                self.assertRegex(found[0], r"fleet:\d+: (.|\n)*help: ")
            else:
                self.assertEqual(found, truth, f"seed {seed}\n{text}")
        self.assertTrue(100 < refused < 400, refused)

    def test_tables_are_joined_with_each_other_and_with_rows(self):
        text = ("me@n1:~$ nvidia-smi\n" + smi_table("550.54.15", "NVIDIA A100-SXM4-40GB", "Tesla T4", mode="On") + "| Tesla K80 | 470.57.02 |\n"
                + smi_table("610.47", "NVIDIA GeForce RTX 4090", label="KMD Version", mode="WDDM") + "l4@535\n"
                + smi_table("N/A", "Orin (nvgpu)", mode="N/A"))
        truth = {("8.0", "550.54.15"), ("7.5", "550.54.15"), ("3.7", "470.57.02"), ("8.9", "610.47"), ("8.9", "535"), ("8.7", None)}
        for saved in (text, "\ufeff" + text.replace("\n", "\r\n"), text.replace("  ", " "), text.replace("  ", " \u00a0")):
            self.assertEqual(self.read(saved), truth)

    def test_pdsh_may_mix_the_lines_of_tables(self):
        tables = zip(smi_table("470.57.02", "Tesla K80").splitlines(), smi_table("580.65.06", "Tesla T4").splitlines())
        self.assertEqual(self.read("".join(f"n1: {a}\nn2: {b}\n" for a, b in tables)), {("3.7", "470.57.02"), ("7.5", "580.65.06")})

    def test_a_table_that_does_not_tell_gets_one_message_with_the_command(self):
        whole = smi_table("535.104.05", "Tesla T4")
        for text, cause in ((smi_table("535.104.05", "Tesla T4", "NVIDIA GeForce ...", "Tesla V100-SXM2..."), ":12: nvidia-smi has cut"),
                            (smi_table("535.104.05") + whole, ":3: this table of nvidia-smi lists no GPU"),
                            (whole + whole.split("\n", 3)[3], "this table lacks its first line")):
            with self.subTest(cause):
                explained = self.attempt(support.PROGRAM, "explain", "-", input=text)
                self.assertEqual((explained.returncode, explained.stdout), (2, ""))
                for errors in (self.read(text), explained.stderr.split("nvcc-arch: ")[1:]):
                    self.assertEqual([cause in error and CUT_SHORT in error for error in errors], [True])

    def test_a_gpu_that_has_failed_is_not_dropped(self):
        self.assertIn('fleet:12: unknown GPU "ERR!"', self.read(smi_table("535.104.05", "Tesla T4", "ERR!"))[0])

    def test_explain_shows_a_table_and_a_command_that_works(self):
        table = smi_table("550.54.15", "Tesla T4", "Tesla T4", "NVIDIA A10-24Q")
        self.assertEqual(self.succeed(support.PROGRAM, "explain", "-", input=table).stdout, """\
nvidia-smi
  GPU   Tesla T4 (7.5), driver 550.54.15
  GPU   A10 (8.6), driver 550.54.15
  next  nvcc-arch plan --gpu tesla-t4@550.54.15,a10@550.54.15
""")
        log = "collecting\n" + "".join(f"12:00:{number:02} | {line}\n" for number, line in enumerate(table.splitlines())) + "done\n"
        answer = self.answer("explain", "-", input=log)
        self.assertEqual((answer["kind"], answer["machines"][0]), ("machines", {"gpu": "Tesla T4", "cc": "7.5", "driver": "550.54.15"}))
        self.assertEqual(self.answer(*shlex.split(answer["next"])[1:])["list"], "75-real;86")

    def test_explain_puts_an_error_before_a_table(self):
        log = smi_table("550.54.15", "NVIDIA GeForce ...") + "CUDA error: no kernel image is available for execution on the device\n"
        answer = self.answer("explain", "-", input=log)
        self.assertEqual((answer["kind"], answer["code"], answer["diagnostics"]), ("error", "209", []))


support.main()

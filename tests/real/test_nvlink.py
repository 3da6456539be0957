"""The SASS rules of the verdict function against nvlink, which takes an object only for a GPU that can run it."""

import os
from concurrent.futures import ThreadPoolExecutor

import support

# Some releases of nvlink take a few pairs against the published rules. None has been seen to run on a
# device, so the verdict for them stays "no".
TAKEN_BY_12_9 = {("120a", "121")}
TAKEN_BY_13_2 = {("87", "89")}
# Orin has been seen to run these from CUDA 13, which nvlink takes only from 13.2 on.
REFUSED_BY_13_1 = {("80", "87"), ("86", "87")}


class Nvlink(support.TestCase):
    def links(self, nvcc, target, gpu):
        # From 13.0, nvlink takes `a` code only where it is itself told `a`.
        arch = f"{gpu}a" if target.endswith("a") and int(gpu) >= 90 else gpu
        result = self.attempt(nvcc.parent / "nvlink", f"--arch=sm_{arch}", f"{target}.cubin", "-o", f"{target}-{gpu}.out")
        return result.returncode == 0 and not result.stderr

    def compare(self, version, exceptions):
        nvcc = support.nvcc(version)
        targets = [target["arch"] for target in self.answer("list", "--cuda", version)["targets"] if target["arch"] != "88"]
        gpus = [target for target in targets if target.isdigit()]
        self.write("k.cu", support.KERNEL)
        self.succeed(nvcc, "-ptx", "-rdc=true", f"-arch=compute_{gpus[0]}", "k.cu")
        ptx = (self.folder / "k.ptx").read_text()

        def disagreements(target):
            self.write(f"{target}.ptx", ptx.replace(f".target sm_{gpus[0]}", f".target sm_{target}"))
            self.succeed(nvcc.parent / "ptxas", "-c", f"-arch=sm_{target}", f"{target}.ptx", "-o", f"{target}.cubin")
            verdicts = self.answer("check", "--cuda", version, "--gpu", ",".join(gpus), f"{target}-real")["verdicts"]
            self.assertEqual(len(verdicts), len(gpus))
            # nvlink knows no JetPacks, and they are the reason only where the SASS fits.
            fits = [verdict["runs"] == "sass" or verdict["reason"] == "jetpack" for verdict in verdicts]
            return {(target, gpu) for gpu, fit in zip(gpus, fits) if fit != self.links(nvcc, target, gpu)}

        with ThreadPoolExecutor(os.cpu_count()) as pool:
            self.assertEqual(set().union(*pool.map(disagreements, targets)), exceptions)

    def test_12_9(self):
        self.compare("12.9", TAKEN_BY_12_9)

    def test_13_1(self):
        self.compare("13.1", REFUSED_BY_13_1)

    def test_13_2(self):
        self.compare("13.2", TAKEN_BY_13_2)


support.main()

"""`inspect` on archives, folders and wildcards."""

import sys
import zipfile

import support

sys.path.insert(0, str(support.SOURCE / "tests" / "inspect"))
from layouts import container, pe, tarred, zipped

LIBRARY = pe([(".nv_fatbin", container("sm_80"))], "cudart64_12.dll")
MEMBERS = [("größe/k.dll", LIBRARY)]


class Archives(support.TestCase):
    def failing(self, *operands):
        report = self.answer("inspect", *operands, "--gpu", "h100")
        if any("libarchive is missing" in each["message"] for each in report["diagnostics"]):
            support.missing("libarchive")
        self.assertEqual([each["code"] for each in report["diagnostics"]], ["no-kernel-image"], report)
        return report["summary"][0]["failing"]

    def test_every_kind(self):
        self.write("k.dll", LIBRARY)
        self.succeed("cmake", "-E", "tar", "cf", "made", "--zstd", "k.dll")
        self.write("d/a.conda", zipped([("p.tar.zst", (self.folder / "made").read_bytes())], zipfile.ZIP_STORED))
        self.write("d/b.tar", tarred([("k.whl", zipped(MEMBERS))]))
        for kind in "bz2", "gz", "xz":
            self.write(f"d/c.{kind}", tarred(MEMBERS, kind))
        self.assertEqual(self.failing("d"), ["d\\a.conda!/p.tar.zst!/k.dll", "d\\b.tar!/k.whl!/größe/k.dll",
                                             *(f"d\\c.{kind}!/größe/k.dll" for kind in ("bz2", "gz", "xz"))])

    def test_wildcards(self):
        for name in "a.dll", "b.dll", "c.pyd":
            self.write(f"d/{name}", LIBRARY)
        self.assertEqual(self.failing("d\\*.dll"), ["d\\a.dll", "d\\b.dll"])

    def test_installed_packages(self):
        self.write("site/k/k.dll", LIBRARY)
        self.write("site/k-1.0.dist-info/RECORD", "k/k.dll,,\r\n")
        self.assertEqual(self.answer("inspect", "site")["files"][0]["package"], "k-1.0")


support.main()

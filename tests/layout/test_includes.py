"""The rules of docs/architecture.md about what may include what."""

import re

import support

PAGE = (support.SOURCE / "docs" / "architecture.md").read_text(encoding="utf-8")
FOLDERS = ["src", *re.findall(r"^\| `(\w+)/` \|", PAGE.partition("## Tests")[0], re.MULTILINE)]
STANDARD = {"limits.h", "stdarg.h", "stdbool.h", "stddef.h", "stdint.h", "stdio.h", "stdlib.h", "string.h"}
PURE = {"verdict", "arch", "policy"}
FILES = {path: path.read_text() for path in sorted((support.SOURCE / "src").rglob("*.[ch]"))}


class Includes(support.TestCase):
    def matches(self, pattern):
        found = [(path, name) for path, text in FILES.items() for name in re.findall(pattern, text)]
        self.assertTrue(found)
        return found

    def test_the_page_has_every_folder_and_names_only_what_is_there(self):
        self.assertEqual(set(FOLDERS), {path.parent.name for path in FILES})
        paths = re.findall(r"`((?:src|policy)/[\w/.]+)`", PAGE)
        self.assertEqual([path for path in paths if not (support.SOURCE / path).exists()], [])
        functions = re.findall(r"`(\w+\()\)`", PAGE)
        self.assertEqual([name for name in functions if not any(name in text for text in FILES.values())], [])
        self.assertTrue(paths and functions)

    def test_a_folder_includes_only_from_those_below_it(self):
        self.assertEqual([(path, folder) for path, folder in self.matches(r'#include "(\w+)/')
                          if FOLDERS.index(folder) < FOLDERS.index(path.parent.name)], [])

    def test_another_folder_is_seen_through_its_one_header(self):
        self.assertEqual([(path, name) for path, (folder, name) in self.matches(r'#include "(\w+)/(\w+)\.h"')
                          if folder not in (path.parent.name, name)], [])

    def test_the_pure_folders_do_not_reach_the_system(self):
        self.assertEqual([path for path, _ in self.matches(r"\b(os_\w+|tree_\w+|file_read\w*)\(") if path.parent.name in PURE], [])

    def test_only_os_includes_system_headers_and_only_policy_libyaml(self):
        others = {(path.parent.name, name) for path, name in self.matches(r"#include <(.*)>")
                  if name not in STANDARD and path.parent.name != "os"}
        self.assertEqual(others, {("policy", "yaml.h"), ("base", "sanitizer/asan_interface.h")})

    def test_only_cli_prints(self):
        self.assertEqual({path.parent.name for path, _ in self.matches(r"(os_write)\(OS_")}, {"src", "cli"})


support.main()

"""The pages keep up with the program."""

import re

import support

PAGES = [support.SOURCE / "README.md", *sorted((support.SOURCE / "docs").rglob("*.md"))]
SOURCES = "\n".join(path.read_text() for path in (support.SOURCE / "src").rglob("*.[ch]"))


def page(name):
    return (support.SOURCE / "docs" / "reference" / name).read_text(encoding="utf-8")


def anchors(path):
    headings = re.findall(r"^#+ (.*)", path.read_text(encoding="utf-8"), re.MULTILINE)
    return [re.sub(r"[^\w -]", "", heading.lower()).replace(" ", "-") for heading in headings]


class Reference(support.TestCase):
    def test_the_diagnostic_codes_are_those_of_the_program(self):
        rows = re.findall(r'\] = \{"([a-z-]+)",\s+STATUS_(NO|UNSURE),\s+((?:"[^"]*"\s*)+)\}', SOURCES)
        table = {(code, {"NO": "1", "UNSURE": "2"}[status], "".join(re.findall(r'"([^"]*)"', meaning)))
                 for code, status, meaning in rows if code != "advisory"}
        self.assertGreater(len(table), 20)
        self.assertEqual(set(re.findall(r"^\| `([a-z-]+)` \| ([12]) \| (.*) \|", page("diagnostics.md"), re.MULTILINE)), table)

    def test_every_option_and_variable_is_documented(self):
        names = set(re.findall(r'\{"(--[a-z-]+)", (?:NULL,\s+NULL,\s+"|")', SOURCES)) | set(re.findall(r'"(NVCC_ARCH_[A-Z_]+)"', SOURCES))
        self.assertGreater(len(names), 20)
        self.assertEqual({name for name in names if f"`{name}" not in page("commands.md")}, set())

    def test_every_policy_key_is_documented(self):
        keys = set(re.findall(r'\{"([a-z-]+)", (?:read_|skip)\w*,', SOURCES))
        self.assertGreater(len(keys), 30)
        self.assertEqual({key for key in keys if f"`{key}`" not in page("policy.md")}, set())

    def test_links_lead_somewhere_and_the_readme_has_every_page(self):
        for path in PAGES:
            for link, anchor in re.findall(r"\]\(([^)#:]*)(?:#([^)]*))?\)", path.read_text(encoding="utf-8")):
                target = path.parent / link if link else path
                with self.subTest(page=path.name, link=link):
                    self.assertIn(anchor, ["", *anchors(target)])
        readme = PAGES[0].read_text(encoding="utf-8")
        self.assertEqual([path for path in PAGES[1:] if f"({path.relative_to(support.SOURCE)})" not in readme], [])


support.main()

"""Does what a help line says to a command."""

import random
import re
from collections import Counter

import support


class HelpFollower(support.TestCase):
    """A subclass gives `steps`, from a pattern to its change, and `later_steps`, the words that may start one after "and"."""

    def setUp(self):
        super().setUp()
        self.rng = random.Random(self.id())
        self.followed = Counter()

    def after(self, command, way):
        """The command once the words are followed. Words that are no known step fail the test."""
        changed = dict(command)
        for step in re.split(f" and (?={self.later_steps})", re.sub(r", giving up .*", "", way)):
            matches = [(change, found) for pattern, change in self.steps.items() if (found := re.fullmatch(pattern, step))]
            self.assertTrue(matches, f"no way to follow {step!r}")
            changes = matches[0][0](changed, *matches[0][1].groups())
            self.followed.update(changes.keys())
            changed.update(changes)
        return changed

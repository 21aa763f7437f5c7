"""What a line of a derivation may be made of."""

from dataclasses import dataclass, field

from coursekit.checks.records import record
from coursekit.checks.trees import Tree, ingredients


@record
@dataclass(frozen=True)
class Form:
    """What a stage or the last line may be made of, besides numbers and arithmetic."""

    description: str  # completes "The line must be ..."
    uses: tuple[str, ...]  # names of symbols, and of functions such as "sigma", "exp" or "diff"
    at_most: dict[str, int] = field(default_factory=dict)  # how often some of them may occur
    needs: tuple[str, ...] = ()  # at least one of these must occur

    def fault(self, line: Tree) -> str:
        found = ingredients(line)
        for name, count in found.items():
            if name == "pending" or (name in ("diff", "diff2") and name not in self.uses):
                return "it still has a derivative, sum or limit to carry out"
            if name not in self.uses:
                return f"it still has `{name[:40]}`"
            if count > self.at_most.get(name, count):
                return f"it has `{name}` {count} times"
        if self.needs and found.keys().isdisjoint(self.needs):
            return f"it has no {' or '.join(f'`{name}`' for name in self.needs)}"
        return ""

"""Where a displayed formula may go on in a new line. A browser never breaks one by itself."""

import re

_TOKEN = re.compile(r"\\[a-zA-Z]+|\\.|.", re.DOTALL)
_OPENERS = {"{", "(", "[", r"\{", r"\left", r"\begin"}
_CLOSERS = {"}", ")", "]", r"\}", r"\right", r"\end"}
_SIGNS = {"=", "+", "<", ">", r"\le", r"\leq", r"\ge", r"\geq", r"\approx"}
# Each of these governs the whole formula, or all that follows it.
_BINDING = re.compile(r"\\(\\|(tag|over|choose|atop|color|not|rm|bf|[a-z]+style)\b)|[&%]")


def clauses(latex: str) -> list[list[str]]:
    """Its parts between wide spaces, each cut before every sign that is outside all brackets."""
    if _BINDING.search(latex):
        return [[latex]]
    parts, depth = [[""]], 0
    for token in _TOKEN.findall(latex):
        depth += (token in _OPENERS) - (token in _CLOSERS)
        so_far = parts[-1][-1].strip()
        if depth == 0 and token in _SIGNS and so_far and so_far[-1] not in "^_=<>":
            parts[-1].append("{}")  # which keeps the space before the sign
        parts[-1][-1] += token
        if depth == 0 and token == r"\qquad":
            parts[-1][-1] += "{}"
            parts.append([""])
    return [terms for terms in parts if "".join(terms).strip()]

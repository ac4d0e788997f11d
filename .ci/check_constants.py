"""Usage: check_constants.py [ROOT]

The constants whose comment says "tuned by eye" are exactly those that docs/constants.md lists, with the same values.
A comment is about the constants on its own line or, if there are none, those that follow it up to the next blank line
or comment.
"""

import re
import sys
from collections.abc import Iterator
from pathlib import Path

PAGE = "docs/constants.md"
COMMENT = re.compile(r"/\*.*?\*/", re.DOTALL)
MARK = re.compile(r"tuned[\s*]+by[\s*]+eye", re.IGNORECASE)
CONSTANT = re.compile(r"(?:#define ([A-Z][A-Z0-9_]*) |\b([A-Z][A-Z0-9_]*) = )([^,;}\n]*)")
ROW = re.compile(r"^\| `(\w+)` \| `([\w/.]+)` \| ([^|]*)\|", re.MULTILINE)
NUMBER = re.compile(r"(?<![\w.])-?\d[\d.]*(?:e-?\d+)?")

Values = dict[tuple[str, str], list[float]]  # by name and path


def numbers_in(text: str) -> list[float]:
    return [float(number) for number in NUMBER.findall(text.replace("−", "-"))]


def marked_code(text: str) -> Iterator[str]:
    for comment in COMMENT.finditer(text):
        if MARK.search(comment[0]):
            before = text[text.rfind("\n", 0, comment.start()) + 1 : comment.start()]
            yield before if before.strip() else re.split(r"\n\s*\n|\n\s*/\*", text[comment.end() :], maxsplit=1)[0]


def faults_in(root: Path) -> Iterator[str]:
    tuned: Values = {}
    for file in sorted((root / "server").rglob("*.[ch]")):
        path = str(file.relative_to(root / "server"))
        for code in marked_code(file.read_text(encoding="utf-8")):
            found = CONSTANT.findall(COMMENT.sub("", code))
            if not found:
                yield f"server/{path}: something is tuned by eye, and is no named constant"
            tuned.update({(macro or name, path): numbers_in(value) for macro, name, value in found})
    page = (root / PAGE).read_text(encoding="utf-8")
    listed: Values = {(name, path): numbers_in(value) for name, path, value in ROW.findall(page)}
    for name, path in sorted(tuned.keys() | listed.keys()):
        if (name, path) not in listed:
            yield f"server/{path}: {name} is tuned by eye, and {PAGE} does not list it"
        elif (name, path) not in tuned:
            yield f"{PAGE}: server/{path} has no {name} that is tuned by eye"
        elif listed[name, path][: len(tuned[name, path])] != tuned[name, path]:
            yield f"{PAGE}: {name} has another value in server/{path}"


if __name__ == "__main__":
    faults = list(faults_in(Path(sys.argv[1] if len(sys.argv) > 1 else ".")))
    sys.exit("\n".join(faults) or None)

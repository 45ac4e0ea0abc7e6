"""Runs the Python blocks of a page in order, in the working directory. Usage: manual.py PAGE

A block after a line that ends in "`NAME`:" is saved as that file. A `text` block right after a
Python block is what that must print, with `...` for any text.
"""

import contextlib
import doctest
import io
import re
import sys
from pathlib import Path

BLOCK = re.compile(
    r"(?:`([\w.-]+\.\w+)`:\s+)?^```(\w*)\n(.*?)^```\n(?:\n```text\n(.*?)^```$)?", re.M | re.S
)


def run(page, names):
    text = Path(page).read_text()
    for block in BLOCK.finditer(text):
        file, language, code, expected = block.groups()
        if language != "python":
            if file and language not in ("sh", "console"):
                Path(file).write_text(code)
            continue
        line = text.count("\n", 0, block.start(3))
        with contextlib.redirect_stdout(io.StringIO()) as printed:
            exec(compile("\n" * line + code, page, "exec"), names)
        print(printed.getvalue(), end="")
        flags = doctest.ELLIPSIS | doctest.NORMALIZE_WHITESPACE
        if expected and not doctest.OutputChecker().check_output(
            expected, printed.getvalue(), flags
        ):
            raise SystemExit(f"{page}:{line} should have printed:\n{expected}")


if __name__ == "__main__":
    run(sys.argv[1], {"__name__": "__main__"})

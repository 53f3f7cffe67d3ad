"""Writes the manual's reference: PYTHONPATH=build/python python scripts/reference [FOLDER]"""

import sys
from pathlib import Path

import commands_page
import cpp_page
import python_page

ROOT = Path(__file__).resolve().parents[2]
NOTICE = "<!-- Written by scripts/reference. Edit its sources, and run it again. -->"


def main(folder: Path) -> None:
    pages = {
        "commands.md": commands_page.page(),
        "python.md": python_page.page(),
        "cpp.md": cpp_page.page(ROOT / "include" / "gegen"),
    }
    texts = {name: "\n\n".join([NOTICE, *filter(None, page)]) for name, page in pages.items()}
    folder.mkdir(exist_ok=True)
    for name, text in texts.items():
        (folder / name).write_text(text + "\n", encoding="utf-8")


if __name__ == "__main__":
    main(Path(sys.argv[1]) if sys.argv[1:] else ROOT / "docs" / "reference")

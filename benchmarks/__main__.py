"""Measures, and writes docs/performance.md."""

import argparse
import sys
import traceback
from pathlib import Path
from time import perf_counter

from benchmarks import page
from benchmarks.timing import in_new_process, require_data

PAGE = Path(__file__).parents[1] / "docs" / "performance.md"


def main():
    parser = argparse.ArgumentParser("python -m benchmarks", description=__doc__)
    parser.add_argument("sections", nargs="*", help=f"refresh only these, of: {', '.join(page.SECTIONS)}")
    parser.add_argument("--once", action="store_true", help="time one round of each, to see that it works")
    arguments = parser.parse_args()
    if strays := set(arguments.sections) - set(page.SECTIONS):
        parser.error(f"unknown section {strays.pop()}; choose from {', '.join(page.SECTIONS)}")
    require_data()

    conditions, failed = page.conditions(arguments.once), []
    for name in arguments.sections or page.SECTIONS:
        print(f"\n{page.heading_of(name)}\n", flush=True)
        began = perf_counter()
        try:
            text = in_new_process(page.measured, name, arguments.once)  # with its own heap, and its own crashes
        except Exception:
            traceback.print_exc()
            failed.append(name)
            text = page.FAILED
        PAGE.write_text(page.with_section(PAGE.read_text("utf-8"), name, text, conditions), "utf-8")
        print(f"\n{name} took {perf_counter() - began:.0f} s", flush=True)
    if failed:
        sys.exit(f'The other sections are written. Try these again: make bench SECTIONS="{" ".join(failed)}"')


if __name__ == "__main__":
    main()

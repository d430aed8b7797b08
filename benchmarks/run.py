"""Run the benchmarks that are named, or all of them, and print Markdown tables."""

import sys
from importlib import import_module

ALL = ["memory", "proving", "shapes", "commands", "reading", "studies", "sharpness", "sequential"]

if __name__ == "__main__":
    for name in sys.argv[1:] or ALL:
        import_module(name).main()

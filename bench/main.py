"""Runs aqlers beside its peers, and prints every figure and target."""

import argparse
import sys
from importlib import import_module
from pathlib import Path
from time import perf_counter

import page
from peers import Peers
from setting import Setting

BUILD = Path(__file__).parent.parent / "build"
# Each is a module with `sections(setting)`. It is imported when it runs, as some need packages.
BENCHMARKS = ["ranking", "accuracy", "blind_spots", "calibration", "maxstar", "large",
              "classifying", "neighbours", "learning", "editing", "clustering", "decomposition",
              "startup", "growth", "threads"]


def arguments() -> argparse.Namespace:
    parser = argparse.ArgumentParser(prog="bench/run", description=__doc__)
    parser.add_argument("data", type=Path,
                        help="a folder with the tables and their folds: see docs/benchmarks.md")
    parser.add_argument("--only", nargs="+", choices=BENCHMARKS, default=BENCHMARKS,
                        help="the benchmarks to run (default: all)")
    parser.add_argument("--work", type=Path, default=BUILD / "bench" / "work",
                        help="keeps generated tables and the peers' raw measurements")
    parser.add_argument("--reuse-peers", action="store_true",
                        help="run a peer only where the work folder has no measurement of it")
    parser.add_argument("--build", type=Path, default=BUILD, help="the build folder to measure")
    parser.add_argument("--write", action="store_true",
                        help="also put the comparisons and plots into the manual")
    return parser.parse_args()


def main() -> None:
    options = arguments()
    setting = Setting(options.build, options.data, options.work,
                      Peers(options.work / "peers", options.reuse_peers))
    setting.work.mkdir(parents=True, exist_ok=True)
    for name in options.only:
        start = perf_counter()
        for section, markdown in import_module(name).sections(setting).items():
            print(f"## {section}\n\n{markdown}", flush=True)
            if options.write:
                page.publish(section, markdown, setting.work)
        print(f"{name} took {perf_counter() - start:.0f} s", file=sys.stderr)


if __name__ == "__main__":
    main()

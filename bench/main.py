"""Runs aqlers beside its peers, and prints the tables of docs/benchmarks.md."""

import argparse
import shutil
import sys
from pathlib import Path
from time import perf_counter

import accuracy
import blind_spots
import classifying
import clustering
import decomposition
import editing
import growth
import large
import learning
import page
import plot
import ranking
import startup
import threads
from peers import Peers
from setting import Setting

BUILD = Path(__file__).parent.parent / "build"
BENCHMARKS = {module.__name__: module.sections
              for module in (accuracy, ranking, blind_spots, startup, large, classifying, threads,
                             growth, learning, editing, clustering, decomposition)}


def arguments() -> argparse.Namespace:
    parser = argparse.ArgumentParser(prog="bench/run", description=__doc__)
    parser.add_argument("data", type=Path,
                        help="a folder with the tables and their folds: see docs/benchmarks.md")
    parser.add_argument("--only", nargs="+", choices=BENCHMARKS, default=list(BENCHMARKS),
                        help="the benchmarks to run (default: all)")
    parser.add_argument("--work", type=Path, default=BUILD / "bench" / "work",
                        help="keeps generated tables and the peers' raw measurements")
    parser.add_argument("--reuse-peers", action="store_true",
                        help="run a peer only where the work folder has no measurement of it")
    parser.add_argument("--build", type=Path, default=BUILD, help="the build folder to measure")
    parser.add_argument("--write", action="store_true",
                        help="also put the tables and the plot into docs/")
    return parser.parse_args()


def main() -> None:
    options = arguments()
    setting = Setting(options.build, options.data, options.work,
                      Peers(options.work / "peers", options.reuse_peers))
    setting.work.mkdir(parents=True, exist_ok=True)
    for name in options.only:
        start = perf_counter()
        for section, markdown in BENCHMARKS[name](setting).items():
            print(f"## {section}\n\n{markdown}", flush=True)
            if options.write:
                page.rewrite(section, markdown)
        if options.write and name == "accuracy":
            shutil.copy(setting.work / plot.FILE_NAME, page.DOCS)
        print(f"{name} took {perf_counter() - start:.0f} s", file=sys.stderr)


if __name__ == "__main__":
    main()

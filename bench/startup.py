"""What a command costs on a seven-row table, as in a shell loop."""

import json
import shlex
from pathlib import Path

import measure
import page
from measure import Command
from setting import COMPACT, ENSEMBLE, LEM2, Setting

FLU = Path(__file__).parent.parent / "data" / "flu.csv"
CALLS = 500
MOST_MILLISECONDS = 5


def median_seconds(setting: Setting, command: Command) -> float:
    report = setting.work / "hyperfine.json"
    measure.once(["hyperfine", "--shell=none", "--warmup=20", f"--runs={CALLS}", "--export-json",
                  report, shlex.join(map(str, command))], setting.output)
    return float(json.loads(report.read_text())["results"][0]["median"])


def sections(setting: Setting) -> dict[str, str]:
    aq = setting.build / "bin" / "aq"
    rules = setting.induce(FLU, []).rule_file
    commands: dict[str, Command] = {
        "`aq-induce`": [aq.with_name("aq-induce"), FLU],
        "`aq-induce --mode compact`": [aq, "induce", FLU, *COMPACT],
        "`aq-induce --mode ensemble`": [aq, "induce", FLU, *ENSEMBLE],
        "`aq-induce --learner lem2`": [aq, "induce", FLU, *LEM2],
        "`lers-classify`": [aq, "classify", FLU, "--rules", rules],
        "`aq-validate`": [aq, "validate", FLU],
        "`aq predict --learner knn`": [aq, "predict", "--train", FLU, FLU, "--learner", "knn"],
        "`aq export --to sql`": [aq, "export", rules, "--to", "sql", "--table", "flu"],
        "`aq report`": [aq, "report", FLU, "--rules", rules],
        **{f"`aq {name}`": [aq, name, FLU] for name in ("cluster", "edit", "weights", "decompose")},
    }
    seconds = {label: median_seconds(setting, command) for label, command in commands.items()}
    slowest = max(seconds, key=seconds.__getitem__)
    return {"startup": "\n".join([
        page.targets([page.at_most(f"The slowest call: {slowest}", 1000 * seconds[slowest],
                                   MOST_MILLISECONDS, "{:.1f} ms")]),
        page.table(["Command", "One call"],
                   [[label, page.duration(time)] for label, time in seconds.items()])])}

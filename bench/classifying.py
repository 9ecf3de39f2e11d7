"""How fast `lers-classify` streams a million rows, with their probabilities."""

import generate
import measure
import page
from page import at_least, at_most, duration, megabytes
from setting import COMPACT, ENSEMBLE, Setting

ROWS = 1_000_000


def sections(setting: Setting) -> dict[str, str]:
    task = generate.planted_task(setting.generated, 10_000, 0.05, ROWS)
    tenth = generate.planted(setting.generated, ROWS // 10, 0, generate.TEST_SEED)
    compact, ensemble = (setting.induce(task.train, mode) for mode in (COMPACT, ENSEMBLE))

    tokens, token_peak = measure.with_memory([setting.program("tokenise"), task.test],
                                             setting.output)
    (few, few_peak), (_, tenth_peak), (many, many_peak) = (
        measure.with_memory(
            setting.aq("classify", table, "--rules", model.rule_file, "--probabilities"),
            setting.output)
        for table, model in [(task.test, compact), (tenth, compact), (task.test, ensemble)])
    classify = setting.aq("classify", task.test, "--rules", compact.rule_file)
    plain, appended = (measure.least(command, setting.output, seconds=2).cpu_seconds
                       for command in (classify, [*classify, "--append"]))
    peer_seconds = ROWS / setting.peers.score("boosting", task).rows_per_second

    runs = [("libcsv, only tokenising", tokens.cpu_seconds, megabytes(token_peak)),
            (f"compact, {compact.rules} rules", few.cpu_seconds, megabytes(few_peak)),
            (f"ensemble, {ensemble.rules:,} rules", many.cpu_seconds, megabytes(many_peak)),
            ("LightGBM, rows already in memory", peer_seconds, "")]
    return {
        "classifying": page.table(
            ["Work", "Time", "Peak memory"],
            [[work, duration(seconds), peak] for work, seconds, peak in runs]),
        "classifying targets": page.targets([
            at_most("compact: time against only tokenising",
                    few.cpu_seconds / tokens.cpu_seconds, 2),
            at_most("compact: peak memory at ten times the rows", few_peak / tenth_peak, 1.1),
            at_most("compact: time with `--append` against without", appended / plain, 1.3),
            at_least("ensemble: rows a second against LightGBM's",
                     peer_seconds / many.cpu_seconds, 2)])}

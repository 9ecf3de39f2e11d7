// A guard against losing accuracy or growing long. The bounds leave room for another draw of the
// folds; the benchmarks have the real figures.

#include "aq/validate/validation.hpp"
#include "support/catch.hpp"
#include "support/tables.hpp"

using namespace aq;
using namespace aq::test;

TEST_CASE("every rule learner keeps its accuracy and size on the sample tables") {
  const auto [name, learner, mode, most_error, most_conditions] =
      GENERATE(table<const char*, RuleLearner, Mode, double, double>({
          {"iris", RuleLearner::aq, Mode::exact, 0.09, 25},
          {"iris", RuleLearner::lem2, Mode::exact, 0.09, 25},
          {"iris", RuleLearner::aq, Mode::compact, 0.08, 12},
          {"iris", RuleLearner::aq, Mode::ensemble, 0.08, 1000},
          {"vote", RuleLearner::aq, Mode::exact, 0.075, 100},
          {"vote", RuleLearner::lem2, Mode::exact, 0.075, 110},
          {"vote", RuleLearner::aq, Mode::compact, 0.06, 16},
          {"vote", RuleLearner::aq, Mode::scorecard, 0.06, 10},
          {"vote", RuleLearner::aq, Mode::ensemble, 0.055, 6000},
          {"diabetes", RuleLearner::aq, Mode::exact, 0.28, 450},
          {"diabetes", RuleLearner::aq, Mode::compact, 0.275, 20},
          {"diabetes", RuleLearner::aq, Mode::scorecard, 0.275, 10},
          {"diabetes", RuleLearner::aq, Mode::ensemble, 0.255, 1000},
      }));
  CAPTURE(name, learner, mode);
  const Table table = sample_table(name);
  const Pipeline pipeline = {.rules = {.learner = learner, .mode = mode}};
  const FoldSummary summary = summarise(validate(table, draw_plan(table, {}), pipeline).folds);
  CHECK(summary.error_rate <= most_error);
  CHECK(summary.conditions <= most_conditions);
}

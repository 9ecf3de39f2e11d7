#include "cli/options/learning_options.hpp"

#include <utility>

#include "aq/report/validation_report.hpp"
#include "aq/rules/coverage.hpp"
#include "aq/table/classes.hpp"
#include "aq/table/splits.hpp"
#include "aq/validate/held_out.hpp"
#include "aq/validate/leak.hpp"
#include "cli/options/table_options.hpp"

namespace aq::cli {
namespace {

RuleComments held_out_comments(const RuleSet& rules, const Table& table, const Split& split,
                               const InduceOptions& options) {
  RuleComments comments;
  comments.remarks.push_back(aq::format("Learnt from {}; {} more held out",
                                        counted(split.train.size(), "row"), split.test.size()));
  comments.remarks.append_range(held_out_remarks(score_rules(rules, table, split.test, options)));
  comments.held_out = count_coverage(rules, table, split.test);
  return comments;
}

}  // namespace

void LearningArguments::define(Options& options, const Need& may_hold_out) {
  InduceOptions& given = induce_.given();
  options.only(may_hold_out, [&] {
    options
        .value(
            "--holdout", "SHARE", holdout_,
            "Keep this share of the rows out, and show the model's and each rule's figures on them")
        .above(0)
        .at_most(0.9);
  });
  options.flag("--trace", traces_, "Show each step of the search on standard error")
      .only("with --mode exact", [&given] { return given.mode == Mode::exact; });
  define_seed(options, given.seed).only("with --learner aq or --holdout", [this, &given] {
    return given.learner == RuleLearner::aq || holdout_;
  });
  options.section("Learning rules");
  options.choice<RuleLearner>("--learner", "NAME", given.learner,
                              {{"aq", RuleLearner::aq}, {"lem2", RuleLearner::lem2}},
                              "AQ, or LEM2 (MLEM2 on numbers)");
  induce_.define(options);
}

void LearningArguments::define_row_weights(Options& options, ReadOptions& read) {
  define_row_weights_option(options, read).only("with a --mode other than exact", [this] {
    return induce_.given().mode != Mode::exact;
  });
}

Learnt LearningArguments::learn(const Table& table, const InduceOptions& options,
                                const Monitor& monitor) const {
  note_possible_leak(options.target ? against_rest(table, *options.target) : table, monitor);
  Split split = {table.all_rows(), {}};
  if (holdout_) {
    Random random(options.seed);
    split = hold_out(table, split.train, *holdout_, random);
  }
  RuleSet rules = induce_rules(table, split.train, options, monitor);
  if (rules.rules.empty() && options.mode != Mode::exact && table.class_count() > 1) {
    monitor.note(
        aq::format("no rule has enough evidence, so {} decides every row{}",
                   rules.threshold ? "the threshold" : "OTHERWISE",
                   table.row_weights().empty() ? ": --mode exact covers even a small table" : ""));
  }
  RuleComments comments;
  if (holdout_) comments = held_out_comments(rules, table, split, options);
  return {std::move(rules), std::move(comments), std::move(split.train)};
}

}  // namespace aq::cli

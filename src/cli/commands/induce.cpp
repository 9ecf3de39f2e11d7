#include "aq/induce/induce.hpp"

#include "aq/report/validation_report.hpp"
#include "aq/rules/coverage.hpp"
#include "aq/rules/lers_file.hpp"
#include "aq/rules/rule_file.hpp"
#include "aq/table/classes.hpp"
#include "aq/table/read.hpp"
#include "aq/table/splits.hpp"
#include "aq/validate/held_out.hpp"
#include "aq/validate/leak.hpp"
#include "cli/commands/command.hpp"
#include "cli/io/console.hpp"
#include "cli/io/output.hpp"
#include "cli/options/induce_options.hpp"
#include "cli/options/table_options.hpp"

namespace aq::cli {
namespace {

enum class RuleFormat : std::uint8_t { text, lers };

RuleComments held_out_comments(const RuleSet& rules, const Table& table, const Split& split,
                               const InduceOptions& options) {
  RuleComments comments;
  comments.remarks.push_back(aq::format("Learnt from {}; {} more held out",
                                        counted(split.train.size(), "row"), split.test.size()));
  comments.remarks.append_range(held_out_remarks(score_rules(rules, table, split.test, options)));
  comments.held_out = count_coverage(rules, table, split.test);
  return comments;
}

class InduceCommand final : public Command {
 public:
  Manual manual() const override {
    return {
        "Learns if-then rules that predict a table's decision, which is its last column unless "
        "--decision names another. The rules that it prints are the whole model: read them, edit "
        "them, and give them to lers-classify.",
        {{"Cover the table exactly", "aq-induce train.csv"},
         {"Classify new rows", "aq-induce train.csv | lers-classify new.csv"},
         {"A few rules for noisy data, checked on rows they never saw",
          "aq-induce train.csv --mode compact --holdout 0.25"},
         {"The most accurate rules", "aq-induce train.csv --mode ensemble -o rules.txt"},
         {"Watch AQ work", "aq-induce flu.csv --trace"}}};
  }

  void define(Options& options) override {
    InduceOptions& given = induce_.given();
    options.value("TABLE", "TABLE", table_, "The training table").input().required();
    define_output(options, output_);
    options.choice<RuleFormat>("--format", "FORMAT", format_,
                               {{"text", RuleFormat::text}, {"lers", RuleFormat::lers}},
                               "Write our rule file, or one of LERS");
    options
        .value(
            "--holdout", "SHARE", holdout_,
            "Keep this share of the rows out, and show the model's and each rule's figures on them")
        .above(0)
        .at_most(0.9)
        .only("with --format text", [this] { return format_ == RuleFormat::text; });
    options.flag("--trace", trace_, "Show each step of the search on standard error")
        .only("with --mode exact", [&given] { return given.mode == Mode::exact; });
    define_seed(options, given.seed).only("with --learner aq or --holdout", [this, &given] {
      return given.learner == RuleLearner::aq || holdout_;
    });
    options.section("Learning rules");
    options.choice<RuleLearner>("--learner", "NAME", given.learner,
                                {{"aq", RuleLearner::aq}, {"lem2", RuleLearner::lem2}},
                                "AQ, or LEM2 (MLEM2 on numbers)");
    induce_.define(options);
    define_table_options(options, read_);
    define_row_weights_option(options, read_).only("with a --mode other than exact", [&given] {
      return given.mode != Mode::exact;
    });
  }

  void run(const Monitor& console) override {
    const InduceOptions induce = induce_.resolve();
    Output output(output_);
    Monitor monitor = with_forecast(
        console,
        induce.mode == Mode::exact
            ? "an exact cover of noisy data is slow and large, and --mode compact is neither"
            : "");
    if (trace_) monitor.on_trace = print_aside;
    const Table table = read_table(table_, read_, monitor);
    note_possible_leak(induce.target ? against_rest(table, *induce.target) : table, monitor);
    Split split = {table.all_rows(), {}};
    if (holdout_) {
      Random random(induce.seed);
      split = hold_out(table, split.train, *holdout_, random);
    }
    RuleSet rules = induce_rules(table, split.train, induce, monitor);
    if (rules.rules.empty() && induce.mode != Mode::exact && table.class_count() > 1) {
      monitor.note(
          "no rule has enough evidence, so OTHERWISE decides every row: --mode exact covers even a "
          "small table");
    }
    if (format_ == RuleFormat::lers) {
      output.write(lers_file_text(std::move(rules), induce.negation, monitor,
                                  [&](RuleSet& stated) { recount(stated, table, split.train); }));
    } else {
      output.write(rule_file_text(
          rules, holdout_ ? held_out_comments(rules, table, split, induce) : RuleComments{}));
    }
    output.commit();
  }

 private:
  std::string table_;
  std::string output_;
  RuleFormat format_ = RuleFormat::text;
  std::optional<double> holdout_;
  bool trace_ = false;
  InduceArguments induce_;
  ReadOptions read_;
};

}  // namespace

std::unique_ptr<Command> make_induce() { return std::make_unique<InduceCommand>(); }

}  // namespace aq::cli

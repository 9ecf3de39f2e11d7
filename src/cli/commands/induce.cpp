#include "aq/rules/coverage.hpp"
#include "aq/rules/lers_file.hpp"
#include "aq/table/read.hpp"
#include "cli/commands/command.hpp"
#include "cli/io/console.hpp"
#include "cli/io/output.hpp"
#include "cli/options/learning_options.hpp"
#include "cli/options/table_options.hpp"

namespace aq::cli {
namespace {

enum class RuleFormat : std::uint8_t { text, lers };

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
    options.value("TABLE", "TABLE", table_, "The training table").input().required();
    define_output(options, output_);
    options.choice<RuleFormat>("--format", "FORMAT", format_,
                               {{"text", RuleFormat::text}, {"lers", RuleFormat::lers}},
                               "Write our rule file, or one of LERS");
    learning_.define(options,
                     {"with --format text", [this] { return format_ == RuleFormat::text; }});
    define_table_options(options, read_);
    learning_.define_row_weights(options, read_);
  }

  void run(const Monitor& console) override {
    const InduceOptions induce = learning_.resolve();
    Output output(output_);
    Monitor monitor = with_forecast(
        console,
        induce.mode == Mode::exact
            ? "an exact cover of noisy data is slow and large, and --mode compact is neither"
            : "");
    if (learning_.traces()) monitor.on_trace = print_aside;
    const Table table = read_table(table_, read_, monitor);
    Learnt learnt = learning_.learn(table, induce, monitor);
    if (format_ == RuleFormat::lers) {
      const auto count = [&](RuleSet& stated) { recount(stated, table, learnt.training_rows); };
      output.write(lers_file_text(std::move(learnt.rules), induce.negation, monitor, count));
    } else {
      output.write(rule_file_text(learnt.rules, learnt.comments));
    }
    output.commit();
  }

 private:
  std::string table_;
  std::string output_;
  RuleFormat format_ = RuleFormat::text;
  LearningArguments learning_;
  ReadOptions read_;
};

}  // namespace

std::unique_ptr<Command> make_induce() { return std::make_unique<InduceCommand>(); }

}  // namespace aq::cli

#include "aq/induce/reduct.hpp"

#include "aq/report/reduct_report.hpp"
#include "aq/table/read.hpp"
#include "cli/commands/command.hpp"
#include "cli/io/output.hpp"
#include "cli/options/table_options.hpp"

namespace aq::cli {
namespace {

enum class ReductFormat : std::uint8_t { text, json, table };

class ReductCommand final : public Command {
 public:
  Manual manual() const override {
    return {
        "Prints each concept's lower and upper approximation, the quality of approximation, the "
        "core and one reduct: a minimal set of attributes that keeps the quality. Of several "
        "reducts it gives the one that is left when attributes are dropped from the last to the "
        "first.",
        {{"See which attributes the decision needs", "aq reduct flu.csv"},
         {"Learn rules from those alone", "aq reduct flu.csv --format table | aq-induce -"},
         {"List every case of each approximation", "aq reduct flu.csv --format json"}}};
  }

  void define(Options& options) override {
    options.value("TABLE", "TABLE", table_, "The table to reduce").required().input();
    define_output(options, output_);
    options.choice<ReductFormat>(
        "--format", "FORMAT", format_,
        {{"text", ReductFormat::text},
         {"json", ReductFormat::json},
         {"table", ReductFormat::table}},
        "Text for people, everything as JSON, or the table with only the reduct and the decision");
    define_table_options(options, read_);
  }

  void run(const Monitor& monitor) override {
    Output output(output_);
    if (format_ == ReductFormat::table) {
      write_reduced_table(output, monitor);
    } else {
      const Table table = read_table(table_, read_, monitor);
      const auto render = format_ == ReductFormat::json ? reduction_json : reduction_text;
      output.write(render(table, find_reduct(table, monitor)));
    }
    output.commit();
  }

 private:
  void write_reduced_table(Output& output, const Monitor& monitor) const {
    const TypedTable typed(table_, read_, monitor);
    const Reduction reduction = find_reduct(typed.table(), monitor);
    if (reduction.reduct.empty()) {
      monitor.warn(
          "the reduct is empty, for no attribute makes a case more certain: only the "
          "decision is left");
    } else {
      monitor.note(aq::format("the reduct keeps {} of {}", reduction.reduct.size(),
                              counted(typed.table().attribute_count(), "attribute")));
    }
    typed.write_columns(reduction.reduct, [&](std::string_view text) { output.write(text); });
  }

  std::string table_;
  std::string output_;
  ReductFormat format_ = ReductFormat::text;
  ReadOptions read_;
};

}  // namespace

std::unique_ptr<Command> make_reduct() { return std::make_unique<ReductCommand>(); }

}  // namespace aq::cli

#include "aq/prepare/cluster_editing.hpp"
#include "aq/prepare/wilson.hpp"
#include "aq/report/preparation_report.hpp"
#include "aq/table/read.hpp"
#include "cli/commands/command.hpp"
#include "cli/io/console.hpp"
#include "cli/io/output.hpp"
#include "cli/options/cluster_options.hpp"
#include "cli/options/distance_options.hpp"
#include "cli/options/table_options.hpp"

namespace aq::cli {
namespace {

enum class EditMethod : std::uint8_t { wilson, cluster };

class EditCommand final : public Command {
 public:
  Manual manual() const override {
    return {
        "Writes a smaller table, with its cells as typed. Wilson editing removes each row that "
        "disagrees with the majority of its nearest other rows, which cleans noise and class "
        "borders. Editing by clusters keeps one row for each cluster of a supervised clustering, "
        "and gives it the cluster's majority class. The compression of each class goes to standard "
        "error.",
        {{"Remove the rows that their three neighbours outvote",
          "aq edit diabetes.csv --edit-neighbours 3 -o clean.csv"},
         {"Learn rules from what is left", "aq edit diabetes.csv | aq-induce -"},
         {"Keep a few representative rows", "aq edit iris.csv --method cluster --beta 0.4"}}};
  }

  void define(Options& options) override {
    options.value("TABLE", "TABLE", table_, "The table to edit").required().input();
    define_output(options, output_);
    options.choice(
        "--method", "NAME", method_,
        Choices<EditMethod>{{"wilson", EditMethod::wilson}, {"cluster", EditMethod::cluster}},
        "Remove outvoted rows, or keep the representatives of clusters");
    options.value("--edit-neighbours", "K", neighbours_, "Neighbours that judge each row")
        .at_least(1)
        .only("with --method wilson", [this] { return method_ == EditMethod::wilson; });
    distance_.define(options);
    options.section("Editing by clusters");
    options.only({"with --method cluster", [this] { return method_ == EditMethod::cluster; }}, [&] {
      define_cluster_options(options, clustering_);
      define_seed(options, clustering_.seed);
    });
    define_table_options(options, read_);
  }

  void run(const Monitor& monitor) override {
    Output output(output_);
    const TypedTable typed(table_, read_, monitor);
    const Table& table = typed.table();
    const DistanceOptions distance = distance_.resolve(table.schema(), monitor);
    const auto write = [&](std::string_view text) { output.write(text); };
    const Monitor timed = with_forecast(monitor, "");
    if (method_ == EditMethod::wilson) {
      RowList kept = wilson_edit(table, table.all_rows(), distance, neighbours_, timed);
      typed.write(kept, write);
      output.commit();
      report_editing(table, {table, std::move(kept)}, monitor);
    } else {
      const Representatives kept =
          edit_by_clusters(table, table.all_rows(), distance, clustering_, timed);
      typed.write(kept.rows, kept.table, write);
      output.commit();
      report_editing(table, kept, monitor);
    }
  }

 private:
  std::string table_;
  std::string output_;
  ReadOptions read_;
  EditMethod method_ = EditMethod::wilson;
  std::size_t neighbours_ = 1;
  DistanceArguments distance_;
  ClusterOptions clustering_;
};

}  // namespace

std::unique_ptr<Command> make_edit() { return std::make_unique<EditCommand>(); }

}  // namespace aq::cli

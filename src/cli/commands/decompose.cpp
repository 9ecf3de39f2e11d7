#include "aq/report/preparation_report.hpp"
#include "aq/table/read.hpp"
#include "cli/commands/command.hpp"
#include "cli/io/output.hpp"
#include "cli/options/cluster_options.hpp"
#include "cli/options/distance_options.hpp"
#include "cli/options/table_options.hpp"

namespace aq::cli {
namespace {

class DecomposeCommand final : public Command {
 public:
  Manual manual() const override {
    return {
        "Writes the table with each class split into subclasses named CLASS_1, CLASS_2 and so "
        "on, for a learner that fails on a class that lies in several places. No row changes "
        "class. To measure the gain, use aq-validate --decompose, which splits the classes "
        "inside each fold.",
        {{"Split each class by k-means, and merge what does not help",
          "aq decompose vehicle.csv -o subclasses.csv"},
         {"Rules for the subclasses that supervised clustering finds",
          "aq decompose vehicle.csv --method cluster --beta 1 | aq-induce - --mode compact"}}};
  }

  void define(Options& options) override {
    options.value("TABLE", "TABLE", table_, "The table whose classes to split").required().input();
    options.choice("--method", "METHOD", decomposition_.method, decompose_methods(),
                   "Supervised clustering of all rows, or k-means in each class and then merging");
    define_decompose_options(options, decomposition_);
    define_seed(options, clustering_.seed);
    distance_.define(options);
    define_output(options, output_);
    options.section("Supervised clustering");
    options.only(
        {"with --method cluster", [this] { return decomposition_.method == Decompose::cluster; }},
        [&] { define_cluster_options(options, clustering_); });
    define_table_options(options, read_);
  }

  void run(const Monitor& monitor) override {
    Output output(output_);
    const TypedTable typed(table_, read_, monitor);
    const Table& table = typed.table();
    const RowList rows = table.all_rows();
    const Decomposition decomposition =
        decompose(table, rows, distance_.resolve(table.schema(), monitor), decomposition_,
                  clustering_, monitor);
    typed.write(rows, decomposition.table, [&](std::string_view text) { output.write(text); });
    output.commit();
    monitor.note(decomposition_summary(table, decomposition));
    if (decomposition_.method == Decompose::per_class && decomposition_.merge &&
        decomposition.class_of.size() == table.class_count()) {
      monitor.note("no split helped naive Bayes; --no-merge keeps the k-means clusters");
    }
  }

 private:
  std::string table_;
  ReadOptions read_;
  DistanceArguments distance_;
  DecomposeOptions decomposition_;
  ClusterOptions clustering_;
  std::string output_;
};

}  // namespace

std::unique_ptr<Command> make_decompose() { return std::make_unique<DecomposeCommand>(); }

}  // namespace aq::cli

#include <algorithm>

#include "aq/table/read.hpp"
#include "cli/cluster_options.hpp"
#include "cli/command.hpp"
#include "cli/distance_options.hpp"
#include "cli/output.hpp"
#include "cli/table_options.hpp"

namespace aq::cli {
namespace {

std::string summary(const Table& table, const Decomposition& decomposition) {
  constexpr std::size_t most_listed = 30;
  const std::vector<std::string>& names = table.schema().decision.values;
  std::vector<std::string> parts;
  for (Code code = 0; code < std::min(names.size(), most_listed); ++code) {
    parts.push_back(format("{} ({})", printable(names[code]),
                           std::ranges::count(decomposition.class_of, code)));
  }
  if (names.size() > most_listed) parts.emplace_back("...");
  return format("{} in {}: {}", counted(names.size(), "class", "classes"),
                counted(decomposition.class_of.size(), "subclass", "subclasses"),
                joined(parts, ", "));
}

class DecomposeCommand final : public Command {
 public:
  Manual manual() const override {
    return {
        "Writes the table with each class split into subclasses named CLASS_1, CLASS_2 and so "
        "on, for a learner that fails on a class that lies in several places. No row changes "
        "class. To measure the gain, use `aq-validate --decompose`, which splits the classes "
        "inside each fold.",
        {{"Split each class by k-means, and merge what does not help",
          "aq decompose vehicle.csv -o subclasses.csv"},
         {"Rules for the subclasses that supervised clustering finds",
          "aq decompose vehicle.csv --method cluster --beta 1 | aq-induce - --mode compact"}}};
  }

  void define(Options& options) override {
    options.value("TABLE", "FILE", path_, "The table whose classes to split").required().input();
    options.choice("--method", "METHOD", decomposition_.method, decompose_methods(),
                   "Supervised clustering of all rows, or k-means in each class and then merging");
    define_decompose_options(options, decomposition_);
    options.value("--seed", "N", clustering_.seed, "Seed of the random choices");
    distance_.define(options);
    define_output(options, output_path_);
    options.section("Supervised clustering");
    options.only(
        {"with --method cluster", [this] { return decomposition_.method == Decompose::cluster; }},
        [&] { define_cluster_options(options, clustering_); });
    define_table_options(options, read_);
  }

  void run(const Monitor& monitor) override {
    Output output(output_path_);
    const TypedTable typed(path_, read_, monitor);
    const Table& table = typed.table();
    const RowList rows = table.all_rows();
    const Decomposition decomposition =
        decompose(table, rows, distance_.resolve(table.schema(), monitor), decomposition_,
                  clustering_, monitor);
    typed.write(rows, decomposition.table, [&](std::string_view text) { output.write(text); });
    output.commit();
    monitor.note(summary(table, decomposition));
    if (decomposition_.method == Decompose::per_class && decomposition_.merge &&
        decomposition.class_of.size() == table.class_count()) {
      monitor.note("no split helped naive Bayes; --no-merge keeps the k-means clusters");
    }
  }

 private:
  std::string path_;
  ReadOptions read_;
  DistanceArguments distance_;
  DecomposeOptions decomposition_;
  ClusterOptions clustering_;
  std::string output_path_;
};

}  // namespace

std::unique_ptr<Command> make_decompose() { return std::make_unique<DecomposeCommand>(); }

}  // namespace aq::cli

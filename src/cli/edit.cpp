#include <algorithm>

#include "aq/prepare/cluster_editing.hpp"
#include "aq/prepare/wilson.hpp"
#include "aq/report/text_table.hpp"
#include "aq/table/read.hpp"
#include "cli/cluster_options.hpp"
#include "cli/command.hpp"
#include "cli/distance_options.hpp"
#include "cli/output.hpp"
#include "cli/table_options.hpp"

namespace aq::cli {
namespace {

enum class EditMethod : std::uint8_t { wilson, cluster };

std::vector<std::string> compression_row(std::string name, std::size_t rows, std::size_t kept) {
  const double removed = 1 - static_cast<double>(kept) / static_cast<double>(rows);
  return {std::move(name), std::to_string(rows), std::to_string(kept),
          aq::format("{:.1f}%", 100 * removed)};
}

void report_compression(const Table& table, const Representatives& edited, const Monitor& monitor) {
  const std::vector<std::string>& classes = table.schema().decision.values;
  const std::vector<std::size_t> before = table.class_sizes(table.all_rows());
  const std::vector<std::size_t> after = edited.table.class_sizes(edited.rows);
  TextRows lines{{"class", "rows", "kept", "compression"}};
  std::vector<std::string> lost;
  for (std::size_t c = 0; c < classes.size(); ++c) {
    if (before[c] == 0) continue;
    lines.push_back(compression_row(classes[c], before[c], after[c]));
    if (after[c] == 0) lost.push_back(cited(classes[c]));
  }
  lines.push_back(compression_row("all", table.row_count(), edited.rows.size()));
  std::string summary = text_table(lines, "lr");
  summary.pop_back();
  monitor.note(aq::format("kept {} of {}\n{}", edited.rows.size(),
                          counted(table.row_count(), "row"), summary));

  const std::size_t relabelled = std::ranges::count_if(
      edited.rows, [&](Row row) { return edited.table.class_of(row) != table.class_of(row); });
  if (relabelled > 0) {
    monitor.note(aq::format("{} took the majority class of the cluster",
                            counted(relabelled, "representative")));
  }
  if (lost.empty()) return;
  const std::string count = counted(lost.size(), "class", "classes");
  constexpr std::size_t most_named = 10;
  if (lost.size() > most_named) {
    lost.resize(most_named);
    lost.emplace_back("...");
  }
  monitor.warn(aq::format("{} lost, with no row left: {}", count, joined(lost, ", ")));
}

class Edit final : public Command {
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
    options.value("TABLE", "FILE", path_, "The table to edit").required().input();
    define_output(options, output_path_);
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
      options.value("--seed", "N", clustering_.seed, "Seed of the search");
    });
    define_table_options(options, reading_);
  }

  void run(const Monitor& monitor) override {
    Output output(output_path_);
    const TypedTable typed(path_, reading_, monitor);
    const Table& table = typed.table();
    const DistanceOptions distance = distance_.resolve(table.schema(), monitor);
    const auto write = [&](std::string_view text) { output.write(text); };
    if (method_ == EditMethod::wilson) {
      RowList kept = wilson_edit(table, table.all_rows(), distance, neighbours_, monitor);
      typed.write(kept, write);
      output.commit();
      report_compression(table, {table, std::move(kept)}, monitor);
    } else {
      const Representatives kept =
          edit_by_clusters(table, table.all_rows(), distance, clustering_, monitor);
      typed.write(kept.rows, kept.table, write);
      output.commit();
      report_compression(table, kept, monitor);
    }
  }

 private:
  std::string path_;
  std::string output_path_;
  ReadOptions reading_;
  EditMethod method_ = EditMethod::wilson;
  std::size_t neighbours_ = 1;
  DistanceArguments distance_;
  ClusterOptions clustering_;
};

}  // namespace

std::unique_ptr<Command> make_edit() { return std::make_unique<Edit>(); }

}  // namespace aq::cli

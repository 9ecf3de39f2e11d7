#include "aq/report/cluster_page.hpp"
#include "aq/report/clustering_report.hpp"
#include "aq/table/read.hpp"
#include "cli/commands/command.hpp"
#include "cli/io/output.hpp"
#include "cli/options/cluster_options.hpp"
#include "cli/options/distance_options.hpp"
#include "cli/options/table_options.hpp"

namespace aq::cli {
namespace {

class ClusterCommand final : public Command {
 public:
  Manual manual() const override {
    return {
        "Finds few clusters that each hold mostly one class. Some rows become representatives, "
        "and every row joins the nearest. The search minimises q: the share of rows outside "
        "their cluster's majority class, plus beta times a penalty for clusters beyond one a "
        "class.",
        {{"Cluster a table, and state each cluster as rules", "aq cluster iris.csv --describe"},
         {"Fewer, larger clusters", "aq cluster diabetes.csv --beta 1"},
         {"Exactly six, with each row's cluster as CSV",
          "aq cluster iris.csv --algorithm spam --clusters 6 --format csv"}}};
  }

  void define(Options& options) override {
    options.value("TABLE", "TABLE", table_, "The table to cluster").required().input();
    define_cluster_options(options, clustering_);
    define_seed(options, clustering_.seed);
    distance_.define(options);
    options.section("Output");
    options.choice<Format>("--format", "FORMAT", format_,
                           {{"text", Format::text}, {"csv", Format::csv}, {"json", Format::json}},
                           "A summary, each row's cluster, or the summary as JSON");
    options.flag("--describe", describe_, "State each cluster as compact AQ rules")
        .only("with --format text or json", [this] { return format_ != Format::csv; });
    options.value("--html", "FILE", page_path_, "Also write a page that draws the clusters")
        .output();
    define_output(options, output_);
    define_table_options(options, read_);
  }

  void run(const Monitor& monitor) override {
    Output output(output_);
    std::optional<Output> page;
    if (page_path_) page.emplace(*page_path_);
    const Table table = read_table(table_, read_, monitor);
    const DistanceOptions distance = distance_.resolve(table.schema(), monitor);
    const Clustering clustering =
        cluster_rows(table, table.all_rows(), distance, clustering_, monitor);
    ClusterRules rules;
    if (describe_) rules = describe_clusters(table, clustering, clustering_.seed, monitor);
    switch (format_) {
      case Format::text: output.write(clustering_text(table, clustering, rules)); break;
      case Format::csv: output.write(clustering_csv(table, clustering)); break;
      case Format::json: output.write(clustering_json(table, clustering, rules)); break;
    }
    if (page) {
      page->write(cluster_page(table, table_, distance, clustering));
      page->commit();
    }
    output.commit();
  }

 private:
  enum class Format : std::uint8_t { text, csv, json };

  std::string table_;
  ReadOptions read_;
  DistanceArguments distance_;
  ClusterOptions clustering_;
  Format format_ = Format::text;
  bool describe_ = false;
  std::string output_;
  std::optional<std::string> page_path_;
};

}  // namespace

std::unique_ptr<Command> make_cluster() { return std::make_unique<ClusterCommand>(); }

}  // namespace aq::cli

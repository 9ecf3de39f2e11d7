#include "aq/prepare/weights.hpp"

#include "aq/report/preparation_report.hpp"
#include "aq/report/weights_page.hpp"
#include "aq/table/read.hpp"
#include "cli/commands/command.hpp"
#include "cli/io/output.hpp"
#include "cli/options/cluster_options.hpp"
#include "cli/options/distance_options.hpp"
#include "cli/options/table_options.hpp"

namespace aq::cli {
namespace {

class WeightsCommand final : public Command {
 public:
  Manual manual() const override {
    return {
        "Learns how much each attribute should count in the distance, and writes the weights as "
        "attribute,weight with a mean of 1, for --weights in any command that uses a distance. A "
        "search proposes weights, an evaluator scores them, and the best round's are written. The "
        "scores are on the rows that the weights were fitted to: to measure the gain on new rows, "
        "use aq-validate --learn-weights.",
        {{"Learn weights, and cluster with them",
          "aq weights iris.csv -o weights.csv && aq cluster iris.csv --weights weights.csv"},
         {"Pair another search with another evaluator",
          "aq weights diabetes.csv --method hill-climbing --evaluator purity --rounds 200"},
         {"Keep every round's score and weights",
          "aq weights vote.csv --write-rounds rounds.csv"}}};
  }

  void define(Options& options) override {
    options.value("TABLE", "TABLE", table_, "The table to learn from").required().input();
    define_output(options, output_);
    options
        .value("--write-rounds", "FILE", rounds_path_,
               "Write each round's score and weights as CSV")
        .output();
    options.value("--html", "FILE", page_path_, "Also write a page that draws the weights by round")
        .output();
    distance_.define(options);
    options.section("Learning");
    options.choice("--method", "NAME", learning_.search, weight_searches(),
                   "The search that proposes weights");
    define_weight_learning(options, learning_);
    options.value("--clusters", "K", learning_.clusters, "The k of k-means")
        .at_least(1)
        .defaults_to("up to 10 a class for inside-outside, 5 for purity")
        .only("with --method inside-outside or --evaluator purity",
              [this] { return uses_kmeans(learning_); });
    define_beta(options, learning_.beta).only("with --evaluator q", [this] {
      return learning_.evaluator == Evaluator::q;
    });
    define_seed(options, learning_.seed);
    define_table_options(options, read_);
  }

  void run(const Monitor& monitor) override {
    Output output(output_);
    std::optional<Output> rounds;
    if (rounds_path_) rounds.emplace(*rounds_path_);
    std::optional<Output> page;
    if (page_path_) page.emplace(*page_path_);
    const Table table = read_table(table_, read_, monitor);
    const LearntWeights learnt = learn_weights(
        table, table.all_rows(), distance_.resolve(table.schema(), monitor), learning_, monitor);

    output.write(weights_file_text(table.schema(), learnt.weights));
    if (rounds) rounds->write(weight_rounds_csv(table.schema(), learnt));
    if (page) {
      const Choices<WeightSearch> searches = weight_searches();
      const auto search = std::ranges::find(searches, learning_.search,
                                            [](const auto& choice) { return choice.second; });
      page->write(weights_page(table.schema(), table_, learning_.evaluator, learnt, search->first));
    }
    if (rounds) rounds->commit();
    if (page) page->commit();
    output.commit();
    monitor.note(weights_summary(learnt, learning_.evaluator));
  }

 private:
  std::string table_;
  std::string output_;
  std::optional<std::string> rounds_path_;
  std::optional<std::string> page_path_;
  ReadOptions read_;
  DistanceArguments distance_;
  WeightOptions learning_;
};

}  // namespace

std::unique_ptr<Command> make_weights() { return std::make_unique<WeightsCommand>(); }

}  // namespace aq::cli

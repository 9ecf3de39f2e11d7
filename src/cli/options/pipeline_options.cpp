#include "cli/options/pipeline_options.hpp"

#include <array>

#include "aq/core/error.hpp"
#include "cli/commands/command.hpp"
#include "cli/options/cluster_options.hpp"

namespace aq::cli {
namespace {

struct NamedLearner {
  const char* name;
  Learner learner;
  RuleLearner rules = RuleLearner::aq;
};

constexpr std::array<NamedLearner, 5> learners = {{{"aq", Learner::rules},
                                                   {"lem2", Learner::rules, RuleLearner::lem2},
                                                   {"knn", Learner::knn},
                                                   {"centroid", Learner::centroid},
                                                   {"bayes", Learner::bayes}}};

}  // namespace

void PipelineArguments::define(Options& options) {
  const std::size_t first = options.all().size();
  define_learner(options);
  define_preparation(options);
  define_clustering(options);
  for (std::size_t i = first; i < options.all().size(); ++i) in_label_.push_back(&options.all()[i]);
  options.section("Learner");
  define_seed(options, seed_);
}

void PipelineArguments::check_for_predicting() const {
  const InduceOptions rules = rules_.resolve();
  if (!rules.positive || rules.recall || (rules.mode != Mode::exact && !decomposes())) return;
  throw OptionError("--positive",
                    "applies only with --recall, or with a weighted --mode and no --decompose");
}

void PipelineArguments::define_learner(Options& options) {
  options.section("Learner");
  Option& choice = options.custom(
      "--learner", "NAME", "AQ or LEM2 rules, nearest neighbours, nearest centroid, naive Bayes",
      [this](const Option& self, const std::string& text) {
        const NamedLearner& chosen = learners.at(self.choice(text));
        pipeline_.learner = chosen.learner;
        rules_.given().learner = chosen.rules;
      });
  for (const NamedLearner& learner : learners) choice.choices.emplace_back(learner.name);
  choice.defaults_to(learners.front().name);
  options.value("--neighbours", "K", pipeline_.neighbours, "The nearest rows that vote")
      .at_least(1)
      .only("with --learner knn", [this] { return pipeline_.learner == Learner::knn; });
  rules_.define(options, {"with --learner aq or lem2",
                          [this] { return pipeline_.learner == Learner::rules; }});
}

void PipelineArguments::define_preparation(Options& options) {
  options.section("Distance");
  options.only({"with --learner knn or centroid, --edit or --decompose",
                [this] { return measures_distance(); }},
               [&] {
                 distance_.define(options);
                 learn_weights_ =
                     &options
                          .choice("--learn-weights", "SEARCH", weighting_.search, weight_searches(),
                                  "First learn the attributes' weights by this search")
                          .defaults_to("");
               });
  options.only({"with --learn-weights", [this] { return learns_weights(); }},
               [&] { define_weight_learning(options, weighting_); });

  options.section("Editing and decomposition");
  options.choice("--edit", "METHOD", pipeline_.editing,
                 Choices<Editing>{{"wilson", Editing::wilson}, {"cluster", Editing::cluster}},
                 "Learn only from the rows that agree with their neighbours, or from the clusters' "
                 "representatives");
  options
      .value("--edit-neighbours", "K", pipeline_.edit_neighbours,
             "The nearest rows that judge a row")
      .at_least(1)
      .only("with --edit wilson", [this] { return pipeline_.editing == Editing::wilson; });
  decompose_ = &options
                    .choice("--decompose", "METHOD", decomposition_.method, decompose_methods(),
                            "Learn subclasses, and map the predictions back to their classes")
                    .defaults_to("")
                    .only("without --mode scorecard, --increasing and --decreasing",
                          [this] { return suits_subclasses(rules_.given()); });
  options.only({"with --decompose", [this] { return decomposes(); }},
               [&] { define_decompose_options(options, decomposition_); });
}

void PipelineArguments::define_clustering(Options& options) {
  ClusterOptions& clustering = pipeline_.clustering;
  options.section("Clustering");
  options.only(
      {"with --edit cluster or --decompose cluster", [this] { return searches_clusters(); }},
      [&] { define_search_options(options, clustering); });
  define_beta(options, clustering.beta)
      .only("with --edit cluster, --decompose cluster or --evaluator q",
            [this] { return searches_clusters() || weighting_.evaluator == Evaluator::q; });
  define_cluster_count(options, clustering.clusters)
      .only("with --learner centroid, an --algorithm that takes it, or weights learnt by k-means",
            [this, &clustering] {
              return pipeline_.learner == Learner::centroid ||
                     (searches_clusters() && takes_cluster_count(clustering.algorithm)) ||
                     (learns_weights() && uses_kmeans(weighting_));
            });
}

bool PipelineArguments::measures_distance() const {
  return pipeline_.learner == Learner::knn || pipeline_.learner == Learner::centroid ||
         pipeline_.editing || decomposes();
}

bool PipelineArguments::searches_clusters() const {
  return pipeline_.editing == Editing::cluster ||
         (decomposes() && decomposition_.method == Decompose::cluster);
}

Pipeline PipelineArguments::resolve(const Schema& schema, const Monitor& monitor) {
  Pipeline pipeline = pipeline_;
  pipeline.rules = rules_.resolve();
  pipeline.distance = distance_.resolve(schema, monitor);
  pipeline.rules.seed = pipeline.clustering.seed = seed_;
  if (learns_weights()) {
    WeightOptions& weighting = pipeline.weighting.emplace(weighting_);
    weighting.clusters = pipeline.clustering.clusters;
    weighting.beta = pipeline.clustering.beta;
    weighting.seed = seed_;
  }
  if (decomposes()) pipeline.decomposition = decomposition_;
  return pipeline;
}

std::string PipelineArguments::label() const {
  const Option& learner = *in_label_.front();
  std::string text = learner.given.empty() ? learner.default_text : learner.given.back();
  for (const Option* option : std::span(in_label_).subspan(1)) {
    for (const std::string& value : option->given) {
      text += aq::format(" {}{}{}", option->long_name(), value.empty() ? "" : " ", value);
    }
  }
  return text;
}

}  // namespace aq::cli

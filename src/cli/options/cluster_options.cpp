#include "cli/options/cluster_options.hpp"

namespace aq::cli {

void define_search_options(Options& options, ClusterOptions& clustering) {
  Choices<Algorithm> algorithms;
  for (const Algorithm algorithm :
       {Algorithm::sridhcr, Algorithm::spam, Algorithm::tds, Algorithm::scec, Algorithm::ahsc,
        Algorithm::pam, Algorithm::kmeans}) {
    algorithms.emplace_back(algorithm_name(algorithm), algorithm);
  }
  options.choice("--algorithm", "NAME", clustering.algorithm, algorithms,
                 "The search for clusters; pam and kmeans are baselines that ignore the classes");

  const auto is = [&clustering](Algorithm algorithm) {
    return [&clustering, algorithm] { return clustering.algorithm == algorithm; };
  };
  options.value("--restarts", "N", clustering.restarts, "Descents from random representatives")
      .at_least(1)
      .at_most(1e6)
      .defaults_to("50, falling to 2 on large tables")
      .only("with --algorithm sridhcr", is(Algorithm::sridhcr));
  options.only({"with --algorithm scec", is(Algorithm::scec)}, [&] {
    options.value("--population", "N", clustering.population, "Sets of representatives that evolve")
        .at_least(1);
    options.value("--generations", "N", clustering.generations, "Generations to evolve");
  });
  options
      .value("--candidates", "N", clustering.candidates,
             "The most rows that may become representatives; a larger table is sampled")
      .at_least(1)
      .defaults_to("5000")
      .only("with an --algorithm other than kmeans",
            [&clustering] { return clustering.algorithm != Algorithm::kmeans; });
}

Option& define_beta(Options& options, double& beta) {
  return options.value("--beta", "B", beta, "The price of clusters in q: more gives fewer")
      .above(0)
      .at_most(2);
}

Option& define_cluster_count(Options& options, std::optional<std::size_t>& clusters) {
  return options
      .value("--clusters", "K", clusters, "The number of clusters; for ahsc, the most allowed")
      .at_least(1);
}

void define_cluster_options(Options& options, ClusterOptions& clustering) {
  define_search_options(options, clustering);
  define_beta(options, clustering.beta);
  define_cluster_count(options, clustering.clusters)
      .only("with --algorithm spam, ahsc, pam or kmeans",
            [&clustering] { return takes_cluster_count(clustering.algorithm); });
}

Choices<Decompose> decompose_methods() {
  return {{"cluster", Decompose::cluster}, {"per-class", Decompose::per_class}};
}

void define_decompose_options(Options& options, DecomposeOptions& decomposition) {
  options
      .value("--min-subclass", "N", decomposition.min_rows,
             "The fewest rows in a subclass; those of a smaller one join the nearest")
      .at_least(1);
  const Need per_class{"with per-class decomposition",
                       [&decomposition] { return decomposition.method == Decompose::per_class; }};
  options.only(per_class, [&] {
    options
        .value("--subclasses", "K", decomposition.subclasses,
               "The most k-means clusters that a class starts with")
        .at_least(1)
        .at_most(100);
    options.flag("--no-merge", decomposition.merge, "Keep the k-means clusters as they are");
  });
}

}  // namespace aq::cli

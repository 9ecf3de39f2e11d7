#include "training.hpp"

#include <nanobind/stl/map.h>
#include <nanobind/stl/optional.h>
#include <nanobind/stl/pair.h>
#include <nanobind/stl/string.h>
#include <nanobind/stl/unique_ptr.h>
#include <nanobind/stl/vector.h>

#include <algorithm>
#include <memory>
#include <ranges>

#include "aq/prepare/wilson.hpp"
#include "aq/table/text.hpp"
#include "parameters.hpp"
#include "rules.hpp"
#include "space.hpp"
#include "tables.hpp"

namespace aq::python {
namespace {

struct Clusters {
  std::vector<std::uint32_t> cluster_of;
  RowList representatives;
  /// Classes are in order of first appearance.
  std::vector<Code> majorities;
  double impurity = 0;
  double q = 0;
};

class Training {
 public:
  Training(Sources columns, NamedSource decision, Given given)
      : columns_(std::move(columns)), given_(std::move(given)) {
    columns_.emplace_back(unused_name(decision.first), std::move(decision.second));
  }

  std::unique_ptr<Rules> induce(const std::optional<Source>& weights) const {
    Sources columns = columns_;
    Given given = given_;
    if (weights) {
      const std::string name = unused_name("sample_weight");
      columns.emplace(columns.end() - 1, name, *weights);
      given["row-weights"] = {name};
    }
    InduceParameters parameters;
    parameters.apply(given);
    const InduceOptions options = parameters.learning.resolve();
    parameters.call.traces = parameters.learning.traces();
    std::unique_ptr<Rules> model;
    run(parameters.call, [&](const Monitor& monitor) {
      const Table table =
          table_of(training_cells(columns, parameters.read), parameters.read, monitor);
      cli::Learnt learnt = parameters.learning.learn(table, options, monitor);
      model = std::make_unique<Rules>(std::move(learnt.rules), std::move(learnt.comments));
    });
    return model;
  }

  Clusters cluster() const {
    Clustering found;
    measure<ClusterParameters>([&](const ClusterParameters& parameters, const Table& table,
                                   const DistanceOptions& distance, const Monitor& monitor) {
      found = cluster_rows(table, table.all_rows(), distance, parameters.clustering, monitor);
    });
    const auto each = [&found](auto member) {
      return found.clusters | std::views::transform(member) | std::ranges::to<std::vector>();
    };
    return {std::move(found.cluster_of), each(&Cluster::representative), each(&Cluster::majority),
            found.impurity, found.q};
  }

  RowList wilson_edit() const {
    RowList kept;
    measure<WilsonParameters>([&](const WilsonParameters& parameters, const Table& table,
                                  const DistanceOptions& distance, const Monitor& monitor) {
      kept = aq::wilson_edit(table, table.all_rows(), distance, parameters.neighbours, monitor);
    });
    return kept;
  }

  std::unique_ptr<Space> space(RowList representatives) const {
    ClusterParameters parameters;
    parameters.apply(given_);
    std::vector<NamedCells> cells = training_cells(columns_, parameters.read);
    return std::make_unique<Space>(std::move(cells), given_, std::move(representatives));
  }

 private:
  /// A column of X may be called what y is.
  std::string unused_name(std::string name) const {
    const auto key_of = [](const NamedSource& column) { return name_key(column.first); };
    while (std::ranges::contains(columns_, name_key(name), key_of)) name += "_y";
    return name;
  }

  template <class Kind>
  void measure(const auto& work) const {
    Kind parameters;
    parameters.apply(given_);
    run(parameters.call, [&](const Monitor& monitor) {
      const Table table =
          table_of(training_cells(columns_, parameters.read), parameters.read, monitor);
      work(parameters, table, parameters.distance.resolve(table.schema(), monitor), monitor);
    });
  }

  /// The last is the decision.
  Sources columns_;
  Given given_;
};

}  // namespace

void bind_training(nb::module_& module) {
  bind_space(module);
  nb::class_<Clusters>(module, "Clusters")
      .def_ro("cluster_of", &Clusters::cluster_of)
      .def_ro("representatives", &Clusters::representatives)
      .def_ro("majorities", &Clusters::majorities)
      .def_ro("impurity", &Clusters::impurity)
      .def_ro("q", &Clusters::q);
  nb::class_<Training>(module, "Training")
      .def(nb::init<Sources, NamedSource, Given>())
      .def("induce", &Training::induce, nb::arg().none())
      .def("cluster", &Training::cluster)
      .def("space", &Training::space)
      .def("wilson_edit", &Training::wilson_edit);
}

}  // namespace aq::python

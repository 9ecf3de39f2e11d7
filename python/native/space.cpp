#include "space.hpp"

#include <nanobind/stl/map.h>
#include <nanobind/stl/optional.h>
#include <nanobind/stl/pair.h>
#include <nanobind/stl/string.h>
#include <nanobind/stl/tuple.h>
#include <nanobind/stl/vector.h>

#include <tuple>
#include <utility>

#include "aq/classify/representatives.hpp"

namespace aq::python {
namespace {

using PickledCells = std::tuple<std::string, int, int, std::vector<double>,
                                std::vector<std::string>, std::vector<std::int32_t>>;

void unpickle(Space* space, const std::vector<PickledCells>& columns, Given given,
              RowList representatives, Space::Weights weights) {
  std::vector<NamedCells> cells;
  cells.reserve(columns.size());
  for (const auto& [name, kind, declared, numbers, texts, codes] : columns) {
    cells.emplace_back(name, Cells{.kind = static_cast<Cells::Kind>(kind),
                                   .declared = static_cast<Cells::Declared>(declared),
                                   .owned = numbers,
                                   .texts = texts,
                                   .codes = codes});
  }
  new (space)
      Space(std::move(cells), std::move(given), std::move(representatives), std::move(weights));
}

}  // namespace

Space::Space(std::vector<NamedCells> cells, Given given, RowList representatives, Weights weights)
    : cells_(std::move(cells)),
      given_(std::move(given)),
      representatives_(std::move(representatives)),
      weights_(std::move(weights)) {
  for (auto& [name, column] : cells_) column.owned.append_range(std::exchange(column.borrowed, {}));
  ClusterParameters parameters;
  parameters.apply(given_);
  given_.erase("weights");
  threads_ = parameters.call.threads;
  run(parameters.call, [&](const Monitor& monitor) {
    const Table table = table_of(cells_, parameters.read, monitor.silenced());
    DistanceOptions distance = parameters.distance.resolve(table.schema());
    distance.weights = *(weights_ = weights_.value_or(distance.weights));
    // With each cluster as a class of its own, the classifier tells clusters.
    Clustering clustering;
    for (Code place = 0; place < representatives_.size(); ++place) {
      clustering.clusters.push_back({.representative = representatives_[place], .majority = place});
    }
    const Table by_cluster =
        table.relabelled({.values = std::vector<std::string>(representatives_.size())},
                         std::vector<Code>(table.row_count()));
    classifier_ = fit_representatives(by_cluster, table.all_rows(), distance, clustering);
    new_rows_.emplace(table.schema());
  });
}

NumpyVector<Code> Space::nearest(const Sources& columns) const {
  return new_rows_.value().classify(*classifier_, columns, threads_);
}

nb::tuple Space::arguments() const {
  std::vector<PickledCells> columns;
  columns.reserve(cells_.size());
  for (const auto& [name, cells] : cells_) {
    columns.emplace_back(name, std::to_underlying(cells.kind), std::to_underlying(cells.declared),
                         cells.owned, cells.texts, cells.codes);
  }
  return nb::make_tuple(columns, given_, representatives_, weights_);
}

void bind_space(nb::module_& module) {
  nb::class_<Space>(module, "Space")
      .def("__init__", unpickle)
      .def("__reduce__",
           [](const Space& space) { return nb::make_tuple(nb::type<Space>(), space.arguments()); })
      .def("nearest", &Space::nearest);
}

}  // namespace aq::python

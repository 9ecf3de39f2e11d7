#include "aq/report/reduct_report.hpp"
#include "report/json/json_text.hpp"

namespace aq {

std::string reduction_json(const Table& table, const Reduction& reduction) {
  const auto names = [&table](const std::vector<std::size_t>& attributes) {
    Json list = Json::array();
    for (const std::size_t index : attributes) list.push_back(table.attribute(index).name);
    return list;
  };
  const auto numbers = [&table](RowSpan rows) {
    Json list = Json::array();
    for (const Row row : rows) list.push_back(table.row_number(row));
    return list;
  };
  Json json = {{"rows", table.row_count()},
               {"attributes", table.attribute_count()},
               {"decision", table.schema().decision.name},
               {"certain_rows", reduction.certain_rows},
               {"quality", reduction.quality},
               {"core", names(reduction.core)},
               {"reduct", names(reduction.reduct)},
               {"concepts", Json::array()}};
  for (const ConceptApproximation& one : reduction.concepts) {
    json["concepts"].push_back({{"class", table.schema().decision.values[one.decision]},
                                {"rows", one.size},
                                {"lower", numbers(one.lower)},
                                {"upper", numbers(one.upper)}});
  }
  return json_text(json);
}

}  // namespace aq

#include "aq/table/classes.hpp"

#include "aq/core/error.hpp"
#include "aq/core/format.hpp"
#include "aq/table/text.hpp"

namespace aq {

Code class_named(const Attribute& decision, std::string_view name, std::string_view option) {
  if (const auto code = NameIndex(decision.values, value_key).find(name)) return *code;
  throw OptionError(option, aq::format("names {}, but the classes of {} are {}", cited(name),
                                       cited(decision.name), some_cited(decision.values)));
}

std::optional<Code> rest_class(const Attribute& decision) {
  const std::vector<std::string>& classes = decision.values;
  if (classes.size() != 2) return std::nullopt;
  for (const Code rest : {0U, 1U}) {
    if (classes[rest].starts_with("not ") && classes[rest].substr(4) == classes[1 - rest]) {
      return rest;
    }
  }
  return std::nullopt;
}

Table against_rest(const Table& table, std::string_view target) {
  Attribute decision = table.schema().decision;
  const Code wanted = class_named(decision, target, "--target");
  decision.values = {decision.values[wanted], "not " + decision.values[wanted]};
  std::vector<Code> classes(table.row_count());
  for (Row row = 0; row < classes.size(); ++row)
    classes[row] = table.class_of(row) == wanted ? 0 : 1;
  return table.relabelled(std::move(decision), std::move(classes));
}

}  // namespace aq

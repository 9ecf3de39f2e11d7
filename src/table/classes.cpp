#include "aq/table/classes.hpp"

#include <algorithm>

#include "aq/core/error.hpp"
#include "aq/core/format.hpp"
#include "aq/table/text.hpp"

namespace aq {
namespace {

constexpr std::size_t most_classes_named = 10;

}  // namespace

Code class_named(const Attribute& decision, std::string_view name, std::string_view option) {
  const std::vector<std::string>& classes = decision.values;
  auto found = std::ranges::find(classes, name);
  if (found == classes.end()) found = std::ranges::find(classes, value_key(name), value_key);
  if (found != classes.end()) return found - classes.begin();

  std::vector<std::string> listed(std::min(classes.size(), most_classes_named));
  for (std::size_t i = 0; i < listed.size(); ++i) listed[i] = cited(classes[i]);
  if (listed.size() < classes.size()) listed.emplace_back("...");
  throw UsageError(aq::format("{} names {}, but the classes of {} are {}", option, cited(name),
                              cited(decision.name), joined(listed, ", ")));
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

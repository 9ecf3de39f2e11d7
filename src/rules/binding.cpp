#include "aq/rules/binding.hpp"

#include <algorithm>
#include <numeric>
#include <string>
#include <string_view>
#include <unordered_map>

#include "aq/core/error.hpp"
#include "aq/core/format.hpp"
#include "aq/table/text.hpp"

namespace aq {
namespace {

using Names = std::vector<std::string_view>;
using NameKey = std::string (*)(std::string_view);

/// Up to here, searching a list is quicker than building a hash table.
constexpr std::size_t short_list = 64;

std::vector<Code> match_exactly(const Names& from, const Names& to) {
  std::vector<Code> codes(from.size(), Cell::unseen);
  std::unordered_map<std::string_view, Code> index;
  if (to.size() > short_list) {
    for (Code code = 0; code < to.size(); ++code) index.emplace(to[code], code);
  }
  for (std::size_t i = 0; i < from.size(); ++i) {
    if (index.empty()) {
      const auto found = std::ranges::find(to, from[i]);
      if (found != to.end()) codes[i] = found - to.begin();
    } else if (const auto found = index.find(from[i]); found != index.end()) {
      codes[i] = found->second;
    }
  }
  return codes;
}

/// Exact spellings first; the names left over on both sides are then matched by `key`.
std::vector<Code> match_names(const Names& from, const Names& to, NameKey key) {
  std::vector<Code> codes = match_exactly(from, to);
  if (std::ranges::find(codes, Cell::unseen) == codes.end()) return codes;
  std::vector<bool> taken(to.size());
  for (const Code code : codes) {
    if (code != Cell::unseen) taken[code] = true;
  }
  std::unordered_map<std::string, Code> by_key;
  for (Code code = 0; code < to.size(); ++code) {
    if (taken[code]) continue;
    const auto [entry, is_new] = by_key.try_emplace(key(to[code]), code);
    if (!is_new) entry->second = Cell::unseen;
  }
  for (std::size_t i = 0; i < from.size(); ++i) {
    if (codes[i] != Cell::unseen) continue;
    if (const auto entry = by_key.extract(key(from[i]))) codes[i] = entry.mapped();
  }
  return codes;
}

Names attribute_names(const Schema& schema) {
  Names names;
  names.reserve(schema.attributes.size());
  for (const Attribute& attribute : schema.attributes) names.emplace_back(attribute.name);
  return names;
}

/// Makes `common` able to hold the cells that `own` needs.
void absorb_attribute(const Attribute& own, Attribute& common) {
  if ((own.type == Type::date) != (common.type == Type::date)) {
    throw DataError(aq::format("only some of the rule files take {} as dates", cited(own.name)));
  }
  if (own.is_numeric()) common.type = own.type;
  common.scale = {std::max(own.scale.percent, common.scale.percent),
                  std::max(own.scale.bare, common.scale.bare)};
  common.first_year = common.first_year == usual_first_year ? own.first_year : common.first_year;
  absorb_values(own, common);
}

/// What only one of the rule files states holds for all.
template <class Setting>
void absorb_setting(const Setting& own, Setting& common, std::string_view keyword) {
  if (own == common || own == Setting{}) return;
  if (common != Setting{}) {
    throw DataError(
        aq::format("the rule files differ in their '{}' lines: make those the same", keyword));
  }
  common = own;
}

}  // namespace

std::vector<Code> match_values(const Attribute& from, const Attribute& to) {
  if (from.values == to.values) {
    std::vector<Code> codes(from.values.size());
    std::iota(codes.begin(), codes.end(), Code{0});
    return codes;
  }
  return match_names({from.values.begin(), from.values.end()}, {to.values.begin(), to.values.end()},
                     value_key);
}

std::vector<Code> absorb_values(const Attribute& from, Attribute& to) {
  std::vector<Code> codes = match_values(from, to);
  for (std::size_t i = 0; i < codes.size(); ++i) {
    if (codes[i] != Cell::unseen) continue;
    codes[i] = to.values.size();
    to.values.push_back(from.values[i]);
  }
  return codes;
}

std::vector<Code> match_attributes(const Schema& from, const Schema& to) {
  return match_names(attribute_names(from), attribute_names(to), name_key);
}

AnswerKey::AnswerKey(const Attribute& predicted, std::optional<Code> rest, const Attribute& actual)
    : AnswerKey(match_values(actual, predicted), rest.value_or(Cell::unseen)) {}

AnswerKey::AnswerKey(std::vector<Code> right, Code rest) : right_(std::move(right)), rest_(rest) {
  std::ranges::replace(right_, Cell::unseen, rest_);
}

Schema common_schema(std::span<const RuleSet> sets) {
  Schema common = sets.front().schema;
  for (const RuleSet& rules : sets.subspan(1)) {
    const Schema& own = rules.schema;
    if (name_key(own.decision.name) != name_key(common.decision.name)) {
      throw DataError(
          aq::format("one rule file decides {} and another {}: they cannot vote together",
                     cited(common.decision.name), cited(own.decision.name)));
    }
    if (own.missing != common.missing) {
      throw DataError("the rule files differ in their 'missing' lines: make those the same");
    }
    absorb_setting(own.notation.letter_case, common.notation.letter_case, "case");
    absorb_setting(own.notation.decimal, common.notation.decimal, "decimal");
    absorb_setting(own.notation.date_format, common.notation.date_format, "date-format");
    common.lists_all_values = common.lists_all_values || own.lists_all_values;
    absorb_values(own.decision, common.decision);
    for (const std::string& mark : own.missing_marks) {
      if (std::ranges::count(common.missing_marks, mark) == 0) common.missing_marks.push_back(mark);
    }
    const std::vector<Code> places = match_attributes(own, common);
    for (std::size_t i = 0; i < places.size(); ++i) {
      if (places[i] == Cell::unseen) {
        common.attributes.push_back(own.attributes[i]);
      } else {
        absorb_attribute(own.attributes[i], common.attributes[places[i]]);
      }
    }
  }
  return common;
}

}  // namespace aq

#include <algorithm>

#include "aq/core/error.hpp"
#include "aq/core/format.hpp"
#include "aq/table/text.hpp"
#include "table/inference/sheet.hpp"

namespace aq {
namespace {

class RoleAssigner {
 public:
  explicit RoleAssigner(Sheet& sheet)
      : sheet_(sheet), index_(sheet.header.names), given_by_(sheet.header.names.size()) {}

  void assign(const std::vector<std::string>& lists, Role role, std::string_view option) {
    for (const std::string& list : lists) {
      // A name may itself hold a comma.
      for (const std::string& name : index_.find(list) ? std::vector{list} : listed(list)) {
        assign(name, role, option);
      }
    }
  }

  std::size_t assign(const std::string& name, Role role, std::string_view option) {
    const std::optional<std::size_t> found = index_.find(name);
    const std::size_t column =
        found ? *found : find_column(sheet_.header.names, name, option, sheet_.name);
    if (!given_by_[column].empty() && given_by_[column] != option) {
      throw UsageError(aq::format("{} and {} both name the column {}: choose one",
                                  given_by_[column], option, cited(name)));
    }
    given_by_[column] = option;
    sheet_.header.roles[column] = role;
    return column;
  }

  std::string_view option_for(std::size_t column) const { return given_by_[column]; }

 private:
  Sheet& sheet_;
  NameIndex index_;
  std::vector<std::string_view> given_by_;
};

/// The last column is the decision by default; say so where the names suggest another.
void note_decision(const Sheet& sheet, const Monitor& monitor) {
  const std::vector<std::string>& names = sheet.header.names;
  const auto likelier = std::ranges::find_if(names, is_named_like_decision);
  if (likelier == names.end() || is_named_like_decision(names.back())) return;
  monitor.note(aq::format("{}: the decision is the last column, {}, not {} (--decision overrides)",
                          sheet.name, cited(names.back()), cited(*likelier)));
}

}  // namespace

// The decision is nominal whatever the file declares. Its role stays `nominal` only if the user or
// the file insists on that.
void assign_roles(Sheet& sheet, const ReadOptions& options, const Monitor& monitor) {
  Header& header = sheet.header;
  sheet.decision = options.decision
                       ? find_column(header.names, *options.decision, "--decision", sheet.name)
                       : header.decision.value_or(header.names.size() - 1);
  if (!options.decision && !header.decision) note_decision(sheet, monitor);
  Role& decision_role = header.roles[sheet.decision];
  if (decision_role != Role::nominal) decision_role = Role::unstated;
  if (options.ignore.empty() && options.nominal.empty() && options.numeric.empty() &&
      options.ordinal.empty()) {
    return;
  }
  RoleAssigner assigner(sheet);
  assigner.assign(options.ignore, Role::ignored, "--ignore");
  assigner.assign(options.nominal, Role::nominal, "--nominal");
  assigner.assign(options.numeric, Role::number, "--numeric");
  for (const Attribute& ordinal : options.ordinal) {
    header.domains[assigner.assign(ordinal.name, Role::ordinal, "--ordinal")] = ordinal.values;
  }
  if (decision_role == Role::unstated || decision_role == Role::nominal) return;
  throw UsageError(aq::format("{} names {}, which is the decision: choose another with --decision",
                              assigner.option_for(sheet.decision),
                              cited(header.names[sheet.decision])));
}

}  // namespace aq

#include <algorithm>

#include "aq/core/error.hpp"
#include "aq/core/format.hpp"
#include "aq/table/text.hpp"
#include "table/inference/sheet.hpp"

namespace aq {
namespace {

/// The last column is the decision by default; say so where the names suggest another.
std::size_t choose_decision(const Sheet& sheet, const ReadOptions& options,
                            const Monitor& monitor) {
  const std::vector<std::string>& names = sheet.header.names;
  if (options.decision) return find_column(names, *options.decision, "--decision", sheet.name);
  if (sheet.header.decision) return *sheet.header.decision;
  const auto likelier = std::ranges::find_if(names, is_named_like_decision);
  if (likelier != names.end() && !is_named_like_decision(names.back())) {
    monitor.note(
        aq::format("{}: the decision is the last column, {}, not {} (--decision overrides)",
                   sheet.name, cited(names.back()), cited(*likelier)));
  }
  return names.size() - 1;
}

}  // namespace

// The decision is nominal whatever the file declares. Its role stays `nominal` only if the user or
// the file insists on that.
void assign_roles(Sheet& sheet, const ReadOptions& options, const Monitor& monitor) {
  Header& header = sheet.header;
  sheet.decision = choose_decision(sheet, options, monitor);
  Role& of_decision = header.roles[sheet.decision];
  if (of_decision != Role::nominal && of_decision != Role::verbatim) of_decision = Role::unstated;

  const NameIndex index(header.names);
  sheet.is_insisted_on.resize(header.names.size());
  std::vector<std::string_view> given_by(header.names.size());
  const auto assign_to = [&](std::size_t column, Role role, std::string_view option) {
    if (column == sheet.decision && role != Role::nominal) {
      throw OptionError(
          option, aq::format("names {}, which is the decision: choose another with --decision",
                             cited(header.names[column])));
    }
    if (!given_by[column].empty() && given_by[column] != option) {
      throw OptionError(given_by[column], aq::format("and {} both name the column {}: choose one",
                                                     option, cited(header.names[column])));
    }
    given_by[column] = option;
    sheet.is_insisted_on[column] = true;
    if (column != sheet.decision || of_decision != Role::verbatim) header.roles[column] = role;
    return column;
  };
  // To ignore a name is to ignore every column that has it. Returns the last.
  const auto assign = [&](const std::string& name, Role role, std::string_view option) {
    std::optional<std::size_t> found = index.find(name);
    if (found) return assign_to(*found, role, option);
    for (std::size_t column = 0; option == "--ignore" && column < header.names.size(); ++column) {
      if (name_key(header.names[column]) == name_key(name)) found = assign_to(column, role, option);
    }
    return found ? *found : find_column(header.names, name, option, sheet.name);
  };
  const auto assign_all = [&](const std::vector<std::string>& lists, Role role,
                              const char* option) {
    for (const std::string& list : lists) {
      // A name may itself hold a comma.
      for (const std::string& name : index.find(list) ? std::vector{list} : listed(list))
        assign(name, role, option);
    }
  };
  assign_all(options.ignore, Role::ignored, "--ignore");
  assign_all(options.nominal, Role::nominal, "--nominal");
  assign_all(options.numeric, Role::number, "--numeric");
  for (const Attribute& ordinal : options.ordinal) {
    header.domains[assign(ordinal.name, Role::ordinal, "--ordinal")] = ordinal.values;
  }
  // It is no contradiction to ignore a column of the design as well.
  const auto set_aside = [&](const std::string& name, const char* option) {
    if (const auto found = index.find(name); found && given_by[*found] == "--ignore") return *found;
    return assign(name, Role::ignored, option);
  };
  if (options.time) {
    sheet.time = find_column(header.names, *options.time, "--time", sheet.name);
    if (sheet.time == sheet.decision) assign(*options.time, Role::ignored, "--time");
  }
  if (options.group) sheet.group = set_aside(*options.group, "--group");
  if (options.row_weights) sheet.weights = set_aside(*options.row_weights, "--row-weights");
  header.check_names(sheet.name, [&sheet](std::size_t column) { return sheet.is_needed(column); });
}

}  // namespace aq

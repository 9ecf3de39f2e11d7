#include "rules.hpp"

#include <nanobind/stl/optional.h>
#include <nanobind/stl/pair.h>
#include <nanobind/stl/string.h>
#include <nanobind/stl/string_view.h>
#include <nanobind/stl/vector.h>

#include <algorithm>
#include <ranges>

#include "aq/export/csv.hpp"
#include "aq/export/sql.hpp"
#include "aq/report/explain.hpp"
#include "aq/report/rules_page.hpp"
#include "aq/rules/binding.hpp"
#include "aq/rules/rule_text.hpp"
#include "aq/table/csv_writer.hpp"
#include "cli/options/options.hpp"

namespace aq::python {
namespace {

std::string cell_text(const Attribute& attribute, Cell cell) {
  if (cell.is_missing()) return "is missing";
  if (cell.is_number()) return "= " + number_text(attribute, cell.number());
  if (cell.value() == Cell::unseen) return "has a value not seen in training";
  return "= " + name_text(attribute.values[cell.value()]);
}

/// The class that stands for all others, if there is one and no other set has a class of its own.
std::optional<std::string> rest_of(const Rules& rules) {
  const RuleSet& first = rules.sets().front();
  if (rules.schema().decision.values.size() != 2) return std::nullopt;
  return rest_class(first).transform([&](Code rest) { return first.schema.decision.values[rest]; });
}

std::string sql(const Rules& rules, std::string table, const std::string& dialect,
                bool probabilities, std::size_t reasons) {
  SqlOptions query{.table = std::move(table), .probabilities = probabilities, .reasons = reasons};
  cli::Options options;
  options
      .choice<Dialect>(
          "--dialect", "ENGINE", query.dialect,
          {{"sqlite", Dialect::sqlite}, {"postgres", Dialect::postgres}, {"spark", Dialect::spark}},
          "")
      .given = {dialect};
  options.apply();
  return rules_as_sql(rules.only_set(), query);
}

std::string html(const Rules& rules) {
  return rules.sets() |
         std::views::transform([](const RuleSet& set) { return rules_fragment(set); }) |
         std::views::join | std::ranges::to<std::string>();
}

}  // namespace

Rules::Rules(RuleSet rules, RuleComments comments)
    : comments_(std::move(comments)), names_{"rules"}, schema_(rules.schema) {
  sets_.push_back(std::move(rules));
}

Rules::Rules(const Files& files) {
  for (const auto& [name, text] : files) {
    names_.push_back(name);
    texts_.emplace_back(text.c_str(), text.size());
  }
  run({.is_brief = true}, [this](const Monitor& monitor) {
    for (const auto& [name, text] : std::views::zip(names_, texts_)) {
      sets_.push_back(parse_rules(text, name, monitor));
    }
    schema_ = common_schema(sets_);
  });
}

const RuleSet& Rules::only_set() const {
  if (sets_.size() == 1) return sets_.front();
  throw UsageError("several rule sets vote in this model: load one alone to save or export it");
}

Rules::Files Rules::files() const {
  std::vector<std::string> texts = texts_;
  if (texts.empty()) {
    run({.is_brief = true},
        [&](const Monitor&) { texts.push_back(rule_file_text(sets_.front(), comments_)); });
  }
  Files files;
  for (const auto& [name, text] : std::views::zip(names_, texts)) {
    files.emplace_back(name, nb::bytes(text.data(), text.size()));
  }
  return files;
}

const Rules::Bound& Rules::bound() const {
  if (!bound_) {
    DriftWatch drift;
    for (const RuleSet& set : sets_) drift.watch(set.usual, set.training_rows(), schema_);
    bound_.emplace(RuleClassifier(sets_, schema_), NewRows(schema_, std::move(drift)));
  }
  return *bound_;
}

NumpyVector<Code> Rules::classify(const Sources& columns, std::size_t threads) const {
  return bound().new_rows.classify(bound().classifier, columns, threads);
}

NumpyVector<double> Rules::estimate(const Sources& columns, std::size_t threads) const {
  const auto& [classifier, new_rows] = bound();
  std::vector<double> probabilities;
  probabilities.reserve(row_count(columns) * schema_.decision.values.size());
  new_rows.for_batches(columns, threads, [&](const Cases& cases) {
    probabilities.append_range(classifier.estimate(cases).probabilities);
  });
  return to_numpy(std::move(probabilities));
}

std::string Rules::explain(const Sources& columns, std::ptrdiff_t row) const {
  const auto rows = static_cast<std::ptrdiff_t>(row_count(columns));
  if (row < -rows || row >= rows) {
    throw UsageError(aq::format("`row` is {}, but X has {}", row, counted(rows, "row")));
  }
  const auto& [classifier, new_rows] = bound();
  std::string text;
  new_rows.for_row(columns, (row + rows) % rows, [&](const Cases& cases) {
    for (const auto& [index, attribute] : std::views::enumerate(schema_.attributes)) {
      text += aq::format("{} {}\n", name_text(attribute.name),
                         cell_text(attribute, cases.at(index, 0)));
    }
    text += '\n' + explain_case(classifier, schema_, cases, 0, names_);
  });
  return text;
}

void bind_rules(nb::module_& module) {
  module.def("unguarded", [](std::string_view cell) { return std::string(unguarded(cell)); });
  nb::class_<Rules>(module, "Rules")
      .def(nb::init<const Rules::Files&>())
      .def("__reduce__",
           [](const Rules& rules) {
             return nb::make_tuple(nb::type<Rules>(), nb::make_tuple(rules.files()));
           })
      .def_prop_ro("attributes",
                   [](const Rules& rules) {
                     return rules.schema().attributes | std::views::transform(&Attribute::name) |
                            std::ranges::to<std::vector>();
                   })
      .def_prop_ro("classes", [](const Rules& rules) { return rules.schema().decision.values; })
      .def_prop_ro("rest", rest_of)
      .def("files", &Rules::files)
      .def("classify", &Rules::classify)
      .def("estimate", &Rules::estimate)
      .def("explain", &Rules::explain)
      .def("file",
           [](const Rules& rules) {
             rules.only_set();
             return rules.files().front().second;
           })
      .def("csv", [](const Rules& rules) { return rules_as_csv(rules.only_set()); })
      .def("html", html)
      .def("sql", sql);
}

}  // namespace aq::python

#include "export/sql/cells.hpp"

#include <algorithm>
#include <cmath>
#include <ranges>
#include <set>

#include "aq/core/format.hpp"
#include "aq/table/text.hpp"
#include "export/sql/reading.hpp"

namespace aq::sql {
namespace {

/// About as many rows of one short column as the reader looks at to see how a file is written.
constexpr int sampled_rows = 25'000;

/// The attribute's own name, unless that could be mistaken or would be hard to read.
std::string step_name(const Attribute& attribute, std::size_t place, Syntax syntax) {
  const std::string& name = attribute.name;
  const std::string lower = ascii_lower(name);
  const bool is_fit = !name.empty() && !name.starts_with('_') && printable(name) == name &&
                      !name.contains("${") && lower != "true" && lower != "false";
  return is_fit ? syntax.identifier(name) : aq::format("_cell_{}", place + 1);
}

/// PostgreSQL puts a name in small letters unless it was created in quotes, and a query cannot ask
/// for one name or else another. So such a cell is taken from the row as JSON.
bool has_two_names(const Attribute& attribute, Syntax syntax) {
  return syntax.dialect() == Dialect::postgres && ascii_lower(attribute.name) != attribute.name;
}

std::string from_clause(const Schema& schema, Syntax syntax, std::string_view table) {
  Expressions cells;
  for (const auto& [place, attribute] : std::views::enumerate(schema.attributes)) {
    if (!has_two_names(attribute, syntax)) continue;
    const std::string_view name = syntax.kept(attribute.name);
    cells.push_back(aq::format("COALESCE(j -> {}, j -> {}, TO_JSONB(CONCAT({})::int)) AS _json_{}",
                               syntax.text(name), syntax.text(ascii_lower(name)),
                               syntax.text("the table has no column " + attribute.name),
                               place + 1));
  }
  std::string from = syntax.table(table) + " AS t";
  if (cells.empty()) return from;
  return aq::format(
      "{} CROSS JOIN LATERAL (SELECT -- Each name as it is, or in small letters\n  {}\n"
      "  FROM (SELECT TO_JSONB(t.*) AS j OFFSET 0) AS whole OFFSET 0) AS named",
      from, joined(cells, ",\n  "));
}

/// The variables that reading.hpp lists, and $column.
Variables cell_variables(const Attribute& attribute, std::size_t place, Syntax syntax) {
  // Without the alias, SQLite would take the name of a column that is not there for a string.
  Variables cell = {{"column", syntax.identifier(attribute.name, "t.")}};
  const auto define = [&](const char* name, std::string_view script) {
    cell[name] = syntax.portable(script, cell);
  };
  if (has_two_names(attribute, syntax)) {
    cell["column"] = aq::format("named._json_{}", place + 1);
    define("text", "($column #>> '{}')");
    define("is_number", "JSONB_TYPEOF($column) = 'number'");
    define("number", "$column::float8");
  } else if (syntax.dialect() == Dialect::postgres) {
    // Only JSON writes dates alike under every DateStyle.
    define("text", attribute.type == Type::date ? "(TO_JSON($column) #>> '{}')" : "$column::text");
    define("is_number", "PG_TYPEOF($column) = ANY (w.number_types)");
    // By way of text, a 4-byte 0.1 is 0.1.
    define("number", "NULLIF($column::text::float8, 'NaN')");
  } else if (syntax.dialect() == Dialect::spark) {
    define("text", "CAST($column AS STRING)");
    define("is_number", "TYPEOF($column) RLIKE '^(double|float|decimal|[a-z]*int$)'");
    define("number", "NANVL(TRY_CAST($text AS DOUBLE), NULL)");
  } else {
    // Unlike a cast, this leaves the column's collation behind.
    define("text", "($column || '')");
    define("is_number", "TYPEOF($column) IN ('integer', 'real')");
    define("number", "CAST($column AS REAL)");
  }
  define("clean", "@trim(@translate($text, w.typeset, w.typed), ' ')");
  return cell;
}

/// Each character that the reader takes for a plainer one, and that one.
Definitions keyboard_words(Syntax syntax) {
  std::string typeset;
  std::string typed;
  for (const auto& [first, last] : {std::pair{0x9, 0xd},
                                    {0xa0, 0xa0},
                                    {0x2009, 0x201d},
                                    {0x202f, 0x202f},
                                    {0x2212, 0x2212},
                                    {0x3000, 0x3000},
                                    {0xfeff, 0xff5e}}) {
    for (std::int32_t point = first; point <= last; ++point) {
      const std::string key = cased_key("a" + utf8_of(point) + "a");
      if (key.size() != 3) continue;
      typeset += utf8_of(point);
      typed += key[1];
    }
  }
  return {
      {"typeset", syntax.text(typeset)}, {"typed", syntax.text(typed)}, {"tab", syntax.text("\t")}};
}

std::string selected(const Definitions& columns) {
  return "SELECT\n" + joined(aliased(columns), ",\n");
}

class CellReader {
 public:
  CellReader(const RuleSet& rules, Syntax syntax, std::string_view table)
      : schema_(rules.schema),
        syntax_(syntax),
        from_(from_clause(schema_, syntax, table)),
        tested_(schema_.attributes.size()),
        thresholds_(schema_.attributes.size()) {
    for (std::size_t i = 0; i < tested_.size(); ++i) {
      tested_[i].resize(schema_.attributes[i].values.size());
    }
    for (const Rule& rule : rules.rules) {
      for (const Condition& condition : rule.conditions) {
        for (const Code value : condition.values) tested_[condition.attribute][value] = true;
        for (const double end : {condition.interval.low, condition.interval.high}) {
          if (std::isfinite(end)) thresholds_[condition.attribute].insert(end);
        }
      }
    }
  }

  Cells write() const {
    Cells cells{Query(syntax_, from_)};
    if (!schema_.attributes.empty()) share_words(cells.query);
    if (has(Type::number) || has(Type::date)) share_conventions(cells.query);
    Definitions columns;
    Expressions quantities;
    for (const auto& [place, attribute] : std::views::enumerate(schema_.attributes)) {
      cells.columns.push_back(step_name(attribute, place, syntax_));
      columns.push_back({cells.columns.back(), read(attribute, place)});
      if (attribute.is_numeric()) quantities.push_back(cells.columns.back());
    }
    if (columns.empty()) columns.push_back({"_nothing", "0"});
    cells.query.step("Each cell as lers-classify reads it, with NULL for a missing one", columns);
    if (!quantities.empty()) {
      cells.is_unreadable =
          aq::format("{} IN ({})", syntax_.portable("@unreadable()"), joined(quantities, ", "));
    }
    return cells;
  }

 private:
  bool has(Type type) const {
    return std::ranges::contains(schema_.attributes, type, &Attribute::type);
  }

  std::string read(const Attribute& attribute, std::size_t place) const {
    Variables cell = cell_variables(attribute, place, syntax_);
    cell["convention"] = aq::format("c._style_{}", place + 1);
    if (attribute.type == Type::number) return read_number(schema_, attribute, syntax_, cell);
    if (attribute.type == Type::date) {
      return read_date(schema_, attribute, std::ranges::to<std::vector>(thresholds_[place]),
                       syntax_, cell);
    }
    return read_value(schema_, attribute, tested_[place], syntax_, cell);
  }

  void share_words(Query& query) const {
    Definitions words = keyboard_words(syntax_);
    if (has(Type::number) || has(Type::date)) words.append_range(number_words(syntax_));
    if (has(Type::date)) words.append_range(date_words());
    if (syntax_.dialect() == Dialect::postgres) {
      words.push_back({"number_types", "'{int2,int4,int8,numeric,float4,float8}'::regtype[]"});
    }
    query.share("Characters and words that reading needs", "aq_words", selected(words));
    query.join("aq_words", "w");
  }

  /// As in the reader, a column's own cells settle how it is written. Failing those, the rule file
  /// and the other columns do, unless they disagree.
  void share_conventions(Query& query) const {
    Definitions sample;
    Definitions shown;
    std::map<Type, Expressions> pools;
    std::vector<std::pair<std::size_t, Evidence>> evidence;
    for (const auto& [place, attribute] : std::views::enumerate(schema_.attributes)) {
      if (!attribute.is_numeric()) continue;
      const Variables cell = cell_variables(attribute, place, syntax_);
      const Variables sampled = {{"text", aq::format("_text_{}", place + 1)},
                                 {"size", aq::format("_size_{}", place + 1)},
                                 {"marks", missing_marks(schema_, syntax_)}};
      sample.push_back(
          {sampled.at("text"), syntax_.portable("CASE WHEN NOT $is_number THEN $text END", cell)});
      if (attribute.scale.percent > 0) {
        sample.push_back(
            {sampled.at("size"), syntax_.portable("ABS(@number(REPLACE($text, ',', '.')))", cell)});
      }
      evidence.emplace_back(place, attribute.type == Type::date
                                       ? date_evidence(schema_)
                                       : number_evidence(schema_, attribute));
      shown.push_back({aq::format("_shown_{}", place + 1),
                       syntax_.portable(evidence.back().second.script, sampled)});
      pools[attribute.type].push_back(shown.back().name);
    }
    query.share("The first rows, which show how numbers and dates are written", "aq_sample",
                aq::format("{}\nFROM {} CROSS JOIN aq_words AS w LIMIT {}", selected(sample), from_,
                           sampled_rows));
    // PostgreSQL expects few rows to pass such a test, and so keeps its JIT compiler away.
    query.share("For each column, 1: a decimal point, or the day first; 2: a comma, or the month",
                "aq_shown",
                selected(shown) + "\nFROM aq_sample CROSS JOIN aq_words AS w" +
                    (syntax_.dialect() == Dialect::postgres ? " WHERE RANDOM() * 0 = 0" : ""));

    Definitions pooled;
    for (const auto& [type, names] : pools) {
      pooled.push_back({pool_name(type), chained(names, " | ")});
    }
    query.share("What the columns show together", "aq_pooled",
                "SELECT *," + selected(pooled).substr(6) + " FROM aq_shown");
    Definitions styles;
    for (const auto& [place, seen] : evidence) {
      const std::string pool = pool_name(schema_.attributes[place].type);
      const std::string others =
          aq::format("COALESCE(NULLIF({}, 3), 0){}", pool,
                     seen.trained == 0 ? "" : aq::format(" | {}", seen.trained));
      std::string second = aq::format("'{}'", seen.second);
      if (seen.trained == 0 && !seen.second_elsewhere.empty()) {
        second = aq::format("CASE _shown_{} WHEN 0 THEN '{}' ELSE {} END", place + 1,
                            seen.second_elsewhere, second);
      }
      styles.push_back({aq::format("_style_{}", place + 1),
                        aq::format("CASE COALESCE(NULLIF(_shown_{}, 0), {}) WHEN 0 THEN 'unknown' "
                                   "WHEN 1 THEN '{}' WHEN 2 THEN {} ELSE 'mixed' END",
                                   place + 1, others, seen.first, second)});
    }
    query.share("A column's own cells decide; else the other columns and the rule file",
                "aq_styles", selected(styles) + "\nFROM aq_pooled", true);
    query.join("aq_styles", "c");
  }

  static std::string pool_name(Type type) { return type == Type::date ? "_dates" : "_numbers"; }

  const Schema& schema_;
  Syntax syntax_;
  std::string from_;
  /// By attribute: which values the conditions list, and the numbers that they compare with.
  std::vector<std::vector<bool>> tested_;
  std::vector<std::set<double>> thresholds_;
};

}  // namespace

Cells read_cells(const RuleSet& rules, Syntax syntax, std::string_view table) {
  std::vector<std::string> names = {rules.schema.decision.name};
  for (const Attribute& attribute : rules.schema.attributes) names.push_back(attribute.name);
  syntax.require_distinct(names);
  return CellReader(rules, syntax, table).write();
}

}  // namespace aq::sql

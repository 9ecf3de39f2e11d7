#include "report/text/markup.hpp"

#include <vector>

#include "aq/core/format.hpp"

namespace aq {
namespace {

std::string as_markdown(std::string_view text) {
  std::string escaped;
  for (const char c : printable(text)) {
    if (std::string_view("\\`*_[]<>|&~$#").contains(c)) escaped += '\\';
    escaped += c;
  }
  return escaped;
}

std::string as_latex(std::string_view text) {
  std::string escaped =
      replaced(printable(text), {{'\\', "\\textbackslash{}"},
                                 {'~', "\\textasciitilde{}"},
                                 {'^', "\\textasciicircum{}"},
                                 {'<', "\\textless{}"},
                                 {'>', "\\textgreater{}"},
                                 {'|', "\\textbar{}"},
                                 {'&', "\\&"},
                                 {'%', "\\%"},
                                 {'$', "\\$"},
                                 {'#', "\\#"},
                                 {'_', "\\_"},
                                 {'{', "\\{"},
                                 {'}', "\\}"},
                                 // After the end of a row, these two would be read as its options.
                                 {'[', "{[}"},
                                 {'*', "{*}"}});
  for (const auto& [plain, set] :
       {std::pair<std::string_view, std::string_view>{"--", "-{}-"}, {"±", "$\\pm$"}}) {
    for (std::size_t at = 0; (at = escaped.find(plain, at)) != std::string::npos;) {
      escaped.replace(at, plain.size(), set);
    }
  }
  return escaped;
}

/// Each row's cells, escaped and joined; a short row gets empty cells.
std::vector<std::string> marked_rows(const TitledTable& table, Markup markup) {
  const bool is_latex = markup == Markup::latex;
  std::vector<std::string> lines;
  for (const std::vector<std::string>& row : table.rows) {
    std::vector<std::string> cells(table.rows.front().size());
    for (std::size_t i = 0; i < row.size(); ++i) {
      cells[i] = is_latex ? as_latex(row[i]) : as_markdown(row[i]);
      if (!table.bold.contains({lines.size(), i})) continue;
      cells[i] = is_latex ? "\\textbf{" + cells[i] + "}" : "**" + cells[i] + "**";
    }
    lines.push_back(is_latex ? joined(cells, " & ") + " \\\\\n"
                             : "| " + joined(cells, " | ") + " |\n");
  }
  return lines;
}

}  // namespace

std::string marked_up(const TitledTable& table, Markup markup) {
  if (markup == Markup::text) {
    return aq::format("{}\n{}{}", printable(table.title), text_table(table.rows, table.alignment),
                      table.remark.empty() ? "" : "\n" + printable(table.remark) + "\n");
  }
  std::string columns(table.alignment);
  columns.resize(table.rows.front().size(), columns.back());
  const std::vector<std::string> lines = marked_rows(table, markup);
  const std::string body = joined({lines.begin() + 1, lines.end()}, "");
  if (markup == Markup::markdown) {
    return aq::format("{}\n\n{}|{}\n{}{}", as_markdown(table.title), lines.front(),
                      replaced(columns, {{'l', ":---|"}, {'r', "---:|"}}), body,
                      table.remark.empty() ? "" : "\n" + as_markdown(table.remark) + "\n");
  }
  return aq::format(
      "\\begin{{table}}\n\\centering\n\\caption{{{}}}\n\\begin{{tabular}}{{{}}}\n\\hline\n{}"
      "\\hline\n"
      "{}\\hline\n\\end{{tabular}}\n\\end{{table}}\n",
      as_latex(table.remark.empty() ? table.title : table.title + ". " + table.remark), columns,
      lines.front(), body);
}

}  // namespace aq

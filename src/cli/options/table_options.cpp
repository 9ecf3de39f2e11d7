#include "cli/options/table_options.hpp"

#include <algorithm>

#include "aq/core/error.hpp"
#include "aq/table/text.hpp"

namespace aq::cli {
namespace {

char delimiter_from(const std::string& text) {
  const Choices<char> names = {{"tab", '\t'},      {"\\t", '\t'}, {"comma", ','},
                               {"semicolon", ';'}, {"bar", '|'},  {"space", ' '}};
  for (const auto& [name, delimiter] : names) {
    if (text == name) return delimiter;
  }
  if (text.size() == 1 && text.find_first_of("\"\r\n") == std::string::npos) return text.front();
  throw OptionError(
      "--delimiter",
      aq::format("must be one ASCII character other than a quote, or 'tab', not {}", cited(text)));
}

char decimal_from(const std::string& text) {
  if (text == "." || text == "point") return '.';
  if (text == "," || text == "comma") return ',';
  throw OptionError("--decimal", aq::format("must be '.' or ',', not {}", cited(text)));
}

Attribute ordinal_from(const std::string& text) {
  const std::size_t equals = text.find('=');
  if (equals == std::string::npos || equals + 1 == text.size()) {
    throw OptionError("--ordinal",
                      aq::format("must look like size=small,medium,large, not {}", cited(text)));
  }
  return {text.substr(0, equals), Type::ordinal, listed(std::string_view(text).substr(equals + 1))};
}

void define_cell_options(Options& options, ReadOptions& read, const std::string& default_case) {
  options
      .custom("--na", "MARKS", "More marks of a missing cell, separated by commas",
              [&read](const Option&, const std::string& text) {
                const std::vector<std::string> marks = listed(text);
                read.missing_marks.insert(read.missing_marks.end(), marks.begin(), marks.end());
              })
      .repeated();
  options.choice<Missing>(
      "--missing", "MEANING", read.missing,
      {{"lost", Missing::lost}, {"any", Missing::any}, {"concept", Missing::concept_value}},
      "Give missing cells one of LERS's meanings: lost, do-not-care or attribute-concept");
  options
      .choice<LetterCase>(
          "--case", "RULE", read.letter_case,
          {{"auto", LetterCase::automatic}, {"keep", LetterCase::keep}, {"fold", LetterCase::fold}},
          "Whether Yes and yes stay two values or become one")
      .defaults_to(default_case);
  options.custom(
      "--decimal", "MARK", "The decimal mark, '.' or ','",
      [&read](const Option&, const std::string& text) { read.decimal = decimal_from(text); });
  options.value("--date-format", "FORMAT", read.date_format,
                "How dates are written: dmy, mdy, ymd, or a pattern such as %d/%m/%Y");
}

void define_layout_options(Options& options, ReadOptions& read) {
  options.custom(
      "--delimiter", "CHAR", "What separates the cells: a character, or 'tab'",
      [&read](const Option&, const std::string& text) { read.delimiter = delimiter_from(text); });
  options.value("--skip", "LINES", read.skip, "The number of lines above the header");
  options.flag("--no-header", read.no_header,
               "The first row is data; name the columns column1, column2 and so on");
  options.value("--encoding", "NAME", read.encoding, "The file's encoding, such as windows-1252")
      .defaults_to("UTF-8");
}

}  // namespace

void define_table_options(Options& options, ReadOptions& read) {
  options.section("Reading tables");
  options.value("--decision", "COLUMN", read.decision, "The column to predict")
      .defaults_to("the last");
  define_column_options(options, read);
  define_layout_options(options, read);
}

void define_column_options(Options& options, ReadOptions& read) {
  options.value("--ignore", "COLUMNS", read.ignore, "Columns to leave out, separated by commas");
  options.value("--nominal", "COLUMNS", read.nominal, "Columns to read as categories");
  options.value("--numeric", "COLUMNS", read.numeric, "Columns to read as numbers");
  options
      .custom("--ordinal", "COLUMN=A,B,C", "A column whose values have this order",
              [&read](const Option&, const std::string& text) {
                read.ordinal.push_back(ordinal_from(text));
              })
      .repeated();
  define_cell_options(options, read, "auto");
}

Option& define_row_weights_option(Options& options, ReadOptions& read) {
  return options.value("--row-weights", "COLUMN", read.row_weights,
                       "A column of numbers: a row of weight 3 counts as three rows");
}

void define_case_options(Options& options, ReadOptions& read) {
  options.section("Reading tables");
  options.value("--decision", "COLUMN", read.decision, "The column that holds the actual class")
      .defaults_to("the one named like the rules' decision");
  define_cell_options(options, read, "as in the rule file");
  define_layout_options(options, read);
}

}  // namespace aq::cli

// Learns rules from a table, and prints them as a rule file.

#include <aq/induce/induce.hpp>
#include <aq/rules/rule_file.hpp>
#include <aq/table/read.hpp>
#include <exception>
#include <iostream>

int main(int argc, char** argv) {
  try {
    const aq::Table table = aq::read_table(argc > 1 ? argv[1] : "-");
    std::cout << aq::rule_file_text(aq::induce_rules(table, table.all_rows()));
  } catch (const std::exception& error) {
    std::cerr << error.what() << '\n';
    return 1;
  }
}

// Reads a table through the library on one thread, and prints its number of rows.

#include <cstdio>
#include <exception>

#include "aq/core/parallel.hpp"
#include "aq/table/read.hpp"

int main(int argc, char** argv) {
  try {
    aq::set_thread_limit(1);
    std::printf("%zu\n", aq::read_table(argc > 1 ? argv[1] : "-").row_count());
  } catch (const std::exception& error) {
    std::fprintf(stderr, "%s\n", error.what());
    return 1;
  }
}

// Counts the cells of a CSV file with libcsv, and does nothing else with them.

#include <csv.h>

#include <array>
#include <cstddef>
#include <cstdio>

namespace {

void count_cell(void* /*text*/, std::size_t /*size*/, void* cells) {
  ++*static_cast<std::size_t*>(cells);
}

}  // namespace

int main(int argc, char** argv) {
  std::FILE* file = argc == 2 ? std::fopen(argv[1], "rb") : nullptr;
  csv_parser parser{};
  if (file == nullptr || csv_init(&parser, 0) != 0) return 1;

  std::size_t cells = 0;
  std::array<char, 65536> block{};
  while (const std::size_t size = std::fread(block.data(), 1, block.size(), file)) {
    if (csv_parse(&parser, block.data(), size, count_cell, nullptr, &cells) != size) return 1;
  }
  csv_fini(&parser, count_cell, nullptr, &cells);
  csv_free(&parser);
  std::printf("%zu\n", cells);
}

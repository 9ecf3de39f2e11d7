# A project of its own, since libFuzzer needs clang: see the script `run`.
cmake_minimum_required(VERSION 4.4)
project(aqlers_fuzz LANGUAGES CXX)
set(CMAKE_CXX_SCAN_FOR_MODULES OFF)

find_package(Threads REQUIRED)
find_package(ZLIB REQUIRED)
find_package(fmt REQUIRED)

set(root ${PROJECT_SOURCE_DIR}/../..)
file(GLOB_RECURSE parsers CONFIGURE_DEPENDS
  ${root}/src/core/*.cpp ${root}/src/table/*.cpp ${root}/src/rules/*.cpp)
add_executable(fuzzer targets.cpp ${parsers})
target_compile_features(fuzzer PRIVATE cxx_std_23)
target_include_directories(fuzzer PRIVATE ${root}/include ${root}/src ${root}/tests)
set(sanitizers -fsanitize=fuzzer,address,undefined -fno-sanitize-recover=all)
target_compile_options(fuzzer PRIVATE -O1 -gline-tables-only -D_GLIBCXX_ASSERTIONS ${sanitizers})
target_link_options(fuzzer PRIVATE ${sanitizers})
target_link_libraries(fuzzer PRIVATE fmt::fmt Threads::Threads ZLIB::ZLIB csv utf8proc)

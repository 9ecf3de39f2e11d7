# Small programs that the benchmarks time beside aq. Built only by the target bench_programs.

add_executable(empty programs/empty.cpp)
target_link_options(empty PRIVATE LINKER:--as-needed)

add_executable(empty_with_runtime programs/empty.cpp)
target_link_options(empty_with_runtime PRIVATE LINKER:--no-as-needed)

add_executable(tokenise programs/tokenise.cpp)
target_include_directories(tokenise SYSTEM PRIVATE ${CSV_INCLUDE_DIR})
target_link_libraries(tokenise PRIVATE ${CSV_LIBRARY})

add_executable(read_table programs/read_table.cpp)
target_link_libraries(read_table PRIVATE aqlers)

add_custom_target(bench_programs DEPENDS empty empty_with_runtime read_table tokenise)

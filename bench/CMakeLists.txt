# Small programs that the benchmarks time beside aq. Built only by the target bench_programs.

add_executable(tokenise programs/tokenise.cpp)
target_include_directories(tokenise SYSTEM PRIVATE ${CSV_INCLUDE_DIR})
target_link_libraries(tokenise PRIVATE ${CSV_LIBRARY})

add_executable(read_table programs/read_table.cpp)
target_link_libraries(read_table PRIVATE aqlers)

add_custom_target(bench_programs DEPENDS read_table tokenise)

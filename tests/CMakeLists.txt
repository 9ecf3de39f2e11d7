find_package(Catch2 REQUIRED)
find_package(rapidcheck REQUIRED)

file(GLOB support_sources CONFIGURE_DEPENDS support/*.cpp)
add_library(test_support STATIC ${support_sources})
target_include_directories(test_support PUBLIC ${CMAKE_CURRENT_SOURCE_DIR} ${PROJECT_SOURCE_DIR}/src)
target_link_libraries(test_support PUBLIC aqlers Catch2::Catch2 rapidcheck)
# Catch2's macros are slow to optimise, and the code under test is in the library.
target_compile_options(test_support PUBLIC -O0)
set_source_files_properties(support/scratch.cpp PROPERTIES COMPILE_DEFINITIONS
  "AQLERS_BIN=\"${PROJECT_BINARY_DIR}/bin\";AQLERS_SOURCE=\"${PROJECT_SOURCE_DIR}\"")

# One test program for each folder that has *_test.cpp files.
file(GLOB test_sources CONFIGURE_DEPENDS RELATIVE ${CMAKE_CURRENT_SOURCE_DIR} */*_test.cpp)
list(TRANSFORM test_sources REPLACE "/.*" "" OUTPUT_VARIABLE suites)
list(REMOVE_DUPLICATES suites)
foreach(suite ${suites})
  file(GLOB sources CONFIGURE_DEPENDS ${suite}/*.cpp)
  add_executable(test_${suite} ${sources})
  target_link_libraries(test_${suite} PRIVATE Catch2::Catch2WithMain test_support)
  add_dependencies(test_${suite} aq)
  add_test(NAME ${suite} COMMAND test_${suite})
  set_tests_properties(${suite} PROPERTIES ENVIRONMENT "RC_PARAMS=seed=1")
endforeach()

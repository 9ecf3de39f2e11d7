find_package(Threads REQUIRED)
# Each shared library costs a tenth of the program's start-up. libcsv is LGPL, so it stays shared.
set(ZLIB_USE_STATIC_LIBS ${AQLERS_PROGRAM})
find_package(ZLIB REQUIRED)
find_package(fmt REQUIRED)
find_package(nlohmann_json REQUIRED)
find_path(BOOST_MATH_INCLUDE_DIR boost/math/distributions.hpp REQUIRED)
find_path(MUSTACHE_INCLUDE_DIR kainjow/mustache.hpp REQUIRED)
find_path(CSV_INCLUDE_DIR csv.h REQUIRED)
find_library(CSV_LIBRARY csv REQUIRED)
find_path(UTF8PROC_INCLUDE_DIR utf8proc.h REQUIRED)
find_library(UTF8PROC_LIBRARY NAMES libutf8proc.a utf8proc REQUIRED)

file(GLOB_RECURSE library_sources CONFIGURE_DEPENDS *.cpp)
list(FILTER library_sources EXCLUDE REGEX "/cli/[^/]*$")
add_library(aqlers STATIC ${library_sources})
file(GLOB_RECURSE learner_sources induce/*.cpp core/row_set.cpp)
set_source_files_properties(${learner_sources} PROPERTIES
  COMPILE_OPTIONS "-fopenmp-simd;-fno-trapping-math;$<$<CONFIG:Release>:-O3>")
add_library(aqlers::aqlers ALIAS aqlers)
target_compile_features(aqlers PUBLIC cxx_std_20)
target_include_directories(aqlers
  PUBLIC $<BUILD_INTERFACE:${PROJECT_SOURCE_DIR}/include> $<INSTALL_INTERFACE:include>
  PRIVATE ${CMAKE_CURRENT_SOURCE_DIR})
target_include_directories(aqlers SYSTEM PRIVATE
  ${BOOST_MATH_INCLUDE_DIR} ${MUSTACHE_INCLUDE_DIR} ${CSV_INCLUDE_DIR} ${UTF8PROC_INCLUDE_DIR})
target_link_libraries(aqlers
  PUBLIC fmt::fmt
  PRIVATE Threads::Threads ZLIB::ZLIB ${CSV_LIBRARY} ${UTF8PROC_LIBRARY}
          $<BUILD_INTERFACE:nlohmann_json::nlohmann_json>)
include(report/pages/embed.cmake)

if(NOT AQLERS_PROGRAM)
  return()
endif()

find_package(CLI11 REQUIRED)
find_package(spdlog REQUIRED)

file(GLOB program_sources CONFIGURE_DEPENDS cli/*.cpp)
add_executable(aq ${program_sources})
target_include_directories(aq PRIVATE ${CMAKE_CURRENT_SOURCE_DIR})
target_link_libraries(aq PRIVATE aqlers CLI11::CLI11 spdlog::spdlog_header_only)
set_target_properties(aq PROPERTIES RUNTIME_OUTPUT_DIRECTORY ${PROJECT_BINARY_DIR}/bin)
set_source_files_properties(cli/main.cpp PROPERTIES
  COMPILE_DEFINITIONS AQLERS_VERSION="${PROJECT_VERSION}")
if(NOT AQLERS_SANITIZE)
  # Loading the shared C++ runtime takes longer than learning from a small table.
  target_link_options(aq PRIVATE -static-libstdc++ -static-libgcc
    LINKER:--as-needed,--gc-sections)
endif()
foreach(alias ${AQLERS_ALIASES})
  add_custom_command(TARGET aq POST_BUILD
    COMMAND ${CMAKE_COMMAND} -E create_symlink aq ${PROJECT_BINARY_DIR}/bin/${alias})
endforeach()

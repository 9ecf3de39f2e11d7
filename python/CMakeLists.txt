cmake_minimum_required(VERSION 4.4)

if(NOT TARGET aqlers)
  # pip was given this folder. The project above adds it again, after the library.
  project(aqlers_wheel LANGUAGES CXX)
  add_subdirectory(.. aqlers)
  return()
endif()

find_package(Python 3.11 REQUIRED COMPONENTS Interpreter Development.Module)
find_package(nanobind CONFIG REQUIRED)
find_package(fmt REQUIRED)

file(GLOB sources CONFIGURE_DEPENDS native/*.cpp)
# The estimators' parameters are the command line's options.
file(GLOB options CONFIGURE_DEPENDS ${PROJECT_SOURCE_DIR}/src/cli/options/*options.cpp)
list(FILTER options EXCLUDE REGEX "/(pipeline|prediction|protocol)_options.cpp$")

nanobind_add_module(aqlers_python NOMINSIZE NB_SUPPRESS_WARNINGS ${sources} ${options})
target_compile_options(nanobind-static PRIVATE -w)
set_target_properties(aqlers_python PROPERTIES
  OUTPUT_NAME _native UNITY_BUILD ${AQLERS_UNITY} UNITY_BUILD_BATCH_SIZE 0 UNITY_BUILD_RELOCATABLE ON)
target_include_directories(aqlers_python PRIVATE ${PROJECT_SOURCE_DIR}/src)
target_compile_definitions(aqlers_python PRIVATE AQLERS_VERSION="${PROJECT_VERSION}")
target_link_libraries(aqlers_python PRIVATE aqlers)
# Python may have loaded an older C++ runtime than the one that this compiler needs.
target_link_options(aqlers_python PRIVATE -static-libstdc++ LINKER:--exclude-libs,ALL,--as-needed)
install(TARGETS aqlers_python LIBRARY DESTINATION aqlers COMPONENT python)

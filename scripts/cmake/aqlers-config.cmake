# Read by find_package(aqlers). Defines the target aqlers::aqlers.

include(CMakeFindDependencyMacro)
find_dependency(fmt)
find_dependency(Threads)
find_dependency(ZLIB)

include(${CMAKE_CURRENT_LIST_DIR}/aqlers-targets.cmake)

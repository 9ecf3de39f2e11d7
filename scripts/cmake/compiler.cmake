# Stops on a compiler that is too old. A leading space keeps CMake from wrapping the line.

set(compiler "${CMAKE_CXX_COMPILER_ID} ${CMAKE_CXX_COMPILER_VERSION}")
if(CMAKE_CXX_COMPILER_ID STREQUAL GNU AND CMAKE_CXX_COMPILER_VERSION VERSION_LESS 16)
  message(FATAL_ERROR " aqlers needs GCC 16 or later, not ${compiler}: get it from gcc.gnu.org or "
    "conda-forge's gxx, and name it in CXX")
elseif(CMAKE_CXX_COMPILER_ID STREQUAL Clang AND CMAKE_CXX_COMPILER_VERSION VERSION_LESS 22)
  message(FATAL_ERROR " aqlers needs GCC 16, or clang 22 with its library, not ${compiler}: get "
    "them from gcc.gnu.org and apt.llvm.org, and name one in CXX")
endif()

# A toolchain file: clang 22 with the standard library of the g++ on the PATH. Left alone, clang
# would take the distribution's, which is too old.
set(CMAKE_CXX_COMPILER clang++-22)

execute_process(COMMAND g++ -print-libgcc-file-name
  OUTPUT_VARIABLE libgcc OUTPUT_STRIP_TRAILING_WHITESPACE COMMAND_ERROR_IS_FATAL ANY)
cmake_path(GET libgcc PARENT_PATH gcc_folder)
set(CMAKE_CXX_FLAGS_INIT --gcc-install-dir=${gcc_folder})

execute_process(COMMAND g++ -print-file-name=libstdc++.so
  OUTPUT_VARIABLE runtime OUTPUT_STRIP_TRAILING_WHITESPACE COMMAND_ERROR_IS_FATAL ANY)
file(REAL_PATH ${runtime} runtime)
cmake_path(GET runtime PARENT_PATH runtime_folder)
set(CMAKE_EXE_LINKER_FLAGS_INIT -Wl,-rpath,${runtime_folder})

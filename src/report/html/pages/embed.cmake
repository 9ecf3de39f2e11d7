# Compiles the templates, the style and the script of this folder into the library.
file(GLOB page_files CONFIGURE_DEPENDS
  ${CMAKE_CURRENT_LIST_DIR}/*.html ${CMAKE_CURRENT_LIST_DIR}/*.css ${CMAKE_CURRENT_LIST_DIR}/*.js)
set_property(DIRECTORY APPEND PROPERTY CMAKE_CONFIGURE_DEPENDS ${page_files})
set(page_entries "")
foreach(path ${page_files})
  cmake_path(GET path FILENAME name)
  file(READ ${path} content)
  string(APPEND page_entries "{\"${name}\", R\"page(${content})page\"},\n")
endforeach()
file(CONFIGURE OUTPUT generated/page_files.inc CONTENT "@page_entries@" @ONLY)
target_include_directories(aqlers_report PRIVATE ${CMAKE_CURRENT_BINARY_DIR}/generated)

# Has the program AQ write its man pages and bash completion into FOLDER. Run with `cmake -P`.

function(write_manual file)
  execute_process(COMMAND ${AQ} manual ${ARGN} -o ${FOLDER}/${file} COMMAND_ERROR_IS_FATAL ANY)
endfunction()

file(REMOVE_RECURSE ${FOLDER})
file(MAKE_DIRECTORY ${FOLDER}/man1 ${FOLDER}/completions)
write_manual(completions/aq --bash)

execute_process(COMMAND ${AQ} manual --list OUTPUT_VARIABLE listing COMMAND_ERROR_IS_FATAL ANY)
string(REGEX MATCHALL "[^\n]+" lines "${listing}")
cmake_path(GET AQ PARENT_PATH programs)
foreach(line ${lines})
  separate_arguments(words UNIX_COMMAND ${line})
  list(POP_FRONT words command page)
  write_manual(man1/${page}.1 --man ${command})
  if(EXISTS ${programs}/${page}) # The command is a program too.
    file(CREATE_LINK aq ${FOLDER}/completions/${page} SYMBOLIC)
  endif()
endforeach()

# Last, because the build takes this page as the sign that all is written.
write_manual(man1/aq.1 --man)

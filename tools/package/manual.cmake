# Writes the man page, with each command's section made from its --help, so that the two cannot differ.
#   cmake -DNUPI=build/nupi -DVERSION=0.1.0 -DOUTPUT=nupi.1 -P tools/package/manual.cmake

function(read_help result)
  execute_process(COMMAND ${NUPI} ${ARGN} --help OUTPUT_VARIABLE text COMMAND_ERROR_IS_FATAL ANY)
  set(${result} "${text}" PARENT_SCOPE)
endfunction()

read_help(overview)
string(REGEX MATCH "Commands:(\n  [^\n]*)+" listing "${overview}")
string(REGEX MATCHALL "\n  [a-z]+" commands "${listing}")
list(TRANSFORM commands STRIP)

foreach(command IN LISTS commands)
  read_help(text ${command})
  # Quotes and hyphens must stay as they are typed, so that an example can be pasted.
  string(REPLACE "\\" "\\e" text "${text}")
  string(REPLACE "-" "\\-" text "${text}")
  string(REPLACE "'" "\\(aq" text "${text}")
  string(REPLACE "`" "\\(ga" text "${text}")
  string(REGEX MATCH "^([^\n]*)\nUsage: ([^\n]*)\n(.*)\nExamples?:((\n  [^\n]*)+)" _ "${text}")
  set(heading ".SS ${CMAKE_MATCH_2}\n${CMAKE_MATCH_1}")
  set(options "${CMAKE_MATCH_3}")
  set(examples "${CMAKE_MATCH_4}")
  string(REGEX REPLACE "\n(Positionals|Options):|\n  \\\\-h,[^\n]*| REQUIRED" "" options "${options}")
  string(REGEX REPLACE "\n  (([^ \n]+ )+)\n?  *" "\n.TP\n\\\\fB\\1\\\\fR\n" options "${options}")
  string(REGEX REPLACE "\n+" "\n" options "${options}\n")
  string(REPLACE "\n  " "\n.IP $ 2\n" examples "${examples}")
  string(APPEND COMMANDS "${heading}${options}.PP\nFor example:${examples}\n")
endforeach()

string(STRIP "${COMMANDS}" COMMANDS)
configure_file(${CMAKE_CURRENT_LIST_DIR}/nupi.1.in ${OUTPUT} @ONLY)

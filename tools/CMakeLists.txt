file(GLOB_RECURSE sources CONFIGURE_DEPENDS nupi/*.cpp)
list(FILTER sources EXCLUDE REGEX "/main.cpp$")
add_library(nupi_commands STATIC ${sources})
add_executable(nupi nupi/main.cpp)
target_link_libraries(nupi PRIVATE nupi_commands)
set_target_properties(nupi PROPERTIES RUNTIME_OUTPUT_DIRECTORY ${PROJECT_BINARY_DIR})
target_include_directories(nupi_commands PUBLIC nupi)

get_directory_property(libraries DIRECTORY ${PROJECT_SOURCE_DIR}/src BUILDSYSTEM_TARGETS)
target_link_libraries(nupi_commands PUBLIC ${libraries} PRIVATE CLI11::CLI11 PkgConfig::libedit PkgConfig::libevent)

file(GLOB page_files CONFIGURE_DEPENDS web/*)
add_custom_command(OUTPUT page_files.cpp DEPENDS ${page_files}
                   COMMAND ${CMAKE_COMMAND} -DOUTPUT=page_files.cpp -P ${CMAKE_CURRENT_SOURCE_DIR}/web/embed.cmake)
add_custom_target(page_files DEPENDS page_files.cpp)
add_dependencies(nupi_commands page_files)
target_sources(nupi_commands PRIVATE ${CMAKE_CURRENT_BINARY_DIR}/page_files.cpp)
# The headers of CLI11, libevent and libedit stay out of the other files.
set_property(SOURCE nupi/command_line.cpp nupi/step/server.cpp nupi/step/line_editor.cpp
                    ${CMAKE_CURRENT_BINARY_DIR}/page_files.cpp PROPERTY SKIP_UNITY_BUILD_INCLUSION ON)

set_property(SOURCE nupi/main.cpp nupi/simulate_flags.cpp PROPERTY COMPILE_DEFINITIONS NUPI_VERSION="${PROJECT_VERSION}")
set_property(SOURCE nupi/model_flags.cpp PROPERTY COMPILE_DEFINITIONS NUPI_SOURCE_SPECS="${PROJECT_SOURCE_DIR}/specs")

# The benchmark builds this for itself. It is a target so that the linter knows its flags.
add_executable(gillespie EXCLUDE_FROM_ALL bench/gillespie/epidemic.cpp)
target_link_libraries(gillespie PRIVATE nupi_machine)

add_subdirectory(package)

# Each folder with .cpp files is one Catch2 program, `<folder>_tests`. The exceptions are two libraries that
# all of them share: support (helpers) and reference (the literal reducer that the engine is compared with).
find_package(Catch2 REQUIRED)

# Tests take far longer to compile than to run, so only their two libraries are optimised.
add_compile_options(-O0)

add_library(test_main OBJECT support/main.cpp)
target_compile_options(test_main PRIVATE -fno-sanitize=all)
target_link_libraries(test_main PUBLIC Catch2::Catch2)

get_directory_property(libraries DIRECTORY ${PROJECT_SOURCE_DIR}/src BUILDSYSTEM_TARGETS)
add_library(test_settings INTERFACE)
target_include_directories(test_settings INTERFACE ${CMAKE_CURRENT_SOURCE_DIR})
target_compile_definitions(test_settings INTERFACE NUPI_SOURCE_DIR="${PROJECT_SOURCE_DIR}")
target_link_libraries(test_settings INTERFACE ${libraries} Catch2::Catch2)

file(GLOB all_sources CONFIGURE_DEPENDS RELATIVE ${CMAKE_CURRENT_SOURCE_DIR} */*.cpp)
list(REMOVE_ITEM all_sources support/main.cpp)
list(TRANSFORM all_sources REPLACE "/.*" "" OUTPUT_VARIABLE folders)
list(REMOVE_DUPLICATES folders)

foreach(folder IN LISTS folders)
  set(sources ${all_sources})
  list(FILTER sources INCLUDE REGEX "^${folder}/")
  if(folder MATCHES "^(support|reference)$")
    add_library(test_${folder} STATIC ${sources})
    target_link_libraries(test_${folder} PUBLIC test_settings)
    target_compile_options(test_${folder} PRIVATE -O1)
  else()
    add_executable(${folder}_tests ${sources})
    target_link_libraries(${folder}_tests PRIVATE test_main test_settings $<TARGET_NAME_IF_EXISTS:test_support>
                                                  $<TARGET_NAME_IF_EXISTS:test_reference>)
    add_test(NAME ${folder} COMMAND ${folder}_tests)
  endif()
endforeach()

# The fuzz targets run over their seeds in fuzz_tests, and under libFuzzer in `fuzzer`.
target_link_libraries(fuzz_tests PRIVATE nupi_commands)
if(NUPI_FUZZ)
  list(FILTER all_sources INCLUDE REGEX "^fuzz/")
  list(FILTER all_sources EXCLUDE REGEX "_test.cpp$")
  add_executable(fuzzer ${all_sources})
  target_include_directories(fuzzer PRIVATE .)
  target_compile_definitions(fuzzer PRIVATE NUPI_SOURCE_DIR="${PROJECT_SOURCE_DIR}")
  target_link_libraries(fuzzer PRIVATE nupi_commands -fsanitize=fuzzer)
endif()

# Each command/test_<name>.py drives the built command, as a user would.
find_package(Python3 3.10 REQUIRED COMPONENTS Interpreter)
file(GLOB scripts CONFIGURE_DEPENDS command/test_*.py)
foreach(script IN LISTS scripts)
  cmake_path(GET script STEM module)
  string(REGEX REPLACE "^test_" "command_" name ${module})
  add_test(NAME ${name} COMMAND Python3::Interpreter -B -m unittest ${module}
           WORKING_DIRECTORY ${CMAKE_CURRENT_SOURCE_DIR}/command)
  set_tests_properties(${name} PROPERTIES ENVIRONMENT "NUPI=$<TARGET_FILE:nupi>;NUPI_SANITIZE=${NUPI_SANITIZE}")
endforeach()

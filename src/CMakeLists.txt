# Each folder is one library, which may use only the libraries named before it.
function(nupi_library folder)
  file(GLOB_RECURSE sources CONFIGURE_DEPENDS ${folder}/*.cpp)
  add_library(nupi_${folder} STATIC ${sources})
  target_include_directories(nupi_${folder} PUBLIC ${CMAKE_CURRENT_SOURCE_DIR})
  target_link_libraries(nupi_${folder} ${ARGN})
endfunction()

nupi_library(support PRIVATE fmt::fmt nlohmann_json::nlohmann_json)
nupi_library(syntax PUBLIC fmt::fmt PRIVATE taocpp::pegtl PkgConfig::utf8proc Boost::headers)
target_include_directories(nupi_syntax PRIVATE ${PROJECT_SOURCE_DIR})
nupi_library(analysis PUBLIC nupi_syntax PRIVATE nupi_support Boost::headers)
nupi_library(dialects PUBLIC nupi_analysis nupi_support PRIVATE taocpp::pegtl Boost::headers)
target_include_directories(nupi_dialects PRIVATE ${PROJECT_SOURCE_DIR})
nupi_library(editor PUBLIC nupi_analysis nupi_support PRIVATE nlohmann_json::nlohmann_json)
nupi_library(program PUBLIC nupi_analysis Boost::headers PRIVATE PkgConfig::xxhash)
nupi_library(machine PUBLIC nupi_program)
nupi_library(experiment PUBLIC nupi_machine nupi_support
  PRIVATE nlohmann_json::nlohmann_json Threads::Threads PkgConfig::xxhash)
nupi_library(stepper PUBLIC nupi_machine nupi_support Boost::headers PRIVATE nlohmann_json::nlohmann_json)
nupi_library(space PUBLIC nupi_stepper Boost::headers Threads::Threads PRIVATE PkgConfig::xxhash)
nupi_library(logic PUBLIC nupi_space)
nupi_library(embed PRIVATE nupi_logic)

# These libraries' loops run a few times, so setting up vectors or a call of memcpy costs more than it saves.
foreach(library nupi_machine nupi_space)
  target_compile_options(${library} PRIVATE
    $<$<AND:$<CXX_COMPILER_ID:GNU>,$<CONFIG:Release>>:-fno-tree-vectorize -fno-tree-loop-distribute-patterns -fno-peel-loops>)
endforeach()
# What is inlined into a step must not depend on which files share its batch.
set_property(SOURCE machine/steps.cpp PROPERTY SKIP_UNITY_BUILD_INCLUSION ON)

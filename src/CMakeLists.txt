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
nupi_library(program PUBLIC nupi_analysis)
nupi_library(machine PUBLIC nupi_program PRIVATE Boost::headers)

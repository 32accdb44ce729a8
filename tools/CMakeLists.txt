file(GLOB_RECURSE sources CONFIGURE_DEPENDS nupi/*.cpp)
add_executable(nupi ${sources})
set_target_properties(nupi PROPERTIES RUNTIME_OUTPUT_DIRECTORY ${PROJECT_BINARY_DIR})
target_include_directories(nupi PRIVATE nupi)

get_directory_property(libraries DIRECTORY ${PROJECT_SOURCE_DIR}/src BUILDSYSTEM_TARGETS)
target_link_libraries(nupi PRIVATE ${libraries} CLI11::CLI11)

set_property(SOURCE nupi/main.cpp nupi/simulate_flags.cpp PROPERTY COMPILE_DEFINITIONS NUPI_VERSION="${PROJECT_VERSION}")
set_property(SOURCE nupi/model_flags.cpp PROPERTY COMPILE_DEFINITIONS NUPI_SOURCE_SPECS="${PROJECT_SOURCE_DIR}/specs")

install(TARGETS nupi)
install(DIRECTORY ${PROJECT_SOURCE_DIR}/specs DESTINATION share/nupi OPTIONAL)

# What `cmake --install` and `cpack` deliver.
include(CMakePackageConfigHelpers)

# The command finds the library at ../share/nupi/specs from itself, so the two places are fixed.
install(TARGETS nupi RUNTIME DESTINATION bin)
install(DIRECTORY ${PROJECT_SOURCE_DIR}/specs ${PROJECT_SOURCE_DIR}/tools/editors DESTINATION share/nupi
        PATTERN node_modules EXCLUDE PATTERN *.test.js EXCLUDE)
install(DIRECTORY ${PROJECT_SOURCE_DIR}/docs DESTINATION share/doc/nupi)
install(FILES ${PROJECT_SOURCE_DIR}/README.md ${PROJECT_SOURCE_DIR}/CHANGELOG.md ${PROJECT_SOURCE_DIR}/LICENSE
        DESTINATION share/doc/nupi)
install(DIRECTORY ${PROJECT_SOURCE_DIR}/tools/slurm DESTINATION share/nupi USE_SOURCE_PERMISSIONS PATTERN try EXCLUDE)
install(FILES completion.bash DESTINATION share/bash-completion/completions RENAME nupi)
install(FILES completion.zsh DESTINATION share/zsh/vendor-completions RENAME _nupi)

add_custom_command(OUTPUT nupi.1 DEPENDS nupi nupi.1.in manual.cmake
                   COMMAND ${CMAKE_COMMAND} -DNUPI=$<TARGET_FILE:nupi> -DVERSION=${PROJECT_VERSION} -DOUTPUT=nupi.1
                           -P ${CMAKE_CURRENT_SOURCE_DIR}/manual.cmake)
install(FILES ${CMAKE_CURRENT_BINARY_DIR}/nupi.1 DESTINATION share/man/man1)

# For find_package(nupi): all the libraries in one archive, behind one header.
get_directory_property(libraries DIRECTORY ${PROJECT_SOURCE_DIR}/src BUILDSYSTEM_TARGETS)
list(TRANSFORM libraries REPLACE ".+" "$<TARGET_OBJECTS:\\0>" OUTPUT_VARIABLE objects)
add_library(archive STATIC ${objects})
add_dependencies(archive ${libraries})
set_target_properties(archive PROPERTIES OUTPUT_NAME nupi EXPORT_NAME nupi LINKER_LANGUAGE CXX)
target_compile_features(archive INTERFACE cxx_std_20)
target_compile_definitions(archive INTERFACE $<INSTALL_INTERFACE:NUPI_LIBRARY="$<INSTALL_PREFIX>/share/nupi/specs">)
target_link_libraries(archive INTERFACE fmt::fmt Threads::Threads utf8proc)
install(TARGETS archive EXPORT nupi-targets ARCHIVE DESTINATION lib INCLUDES DESTINATION include)
install(FILES ${PROJECT_SOURCE_DIR}/src/embed/nupi.hpp DESTINATION include)
install(EXPORT nupi-targets NAMESPACE nupi:: DESTINATION lib/cmake/nupi)
write_basic_package_version_file(nupi-config-version.cmake COMPATIBILITY SameMinorVersion)
install(FILES nupi-config.cmake ${CMAKE_CURRENT_BINARY_DIR}/nupi-config-version.cmake DESTINATION lib/cmake/nupi)

# All that is installed, without the tests.
add_custom_target(product ALL DEPENDS nupi.1)
add_dependencies(product archive)

# The example is compiled with the tests, so that the compiler's warnings and the linter see it.
if(NUPI_TESTS)
  add_library(embedding_example OBJECT ${PROJECT_SOURCE_DIR}/docs/embedding/example.cpp)
  target_include_directories(embedding_example PRIVATE ${PROJECT_SOURCE_DIR}/src/embed)
endif()

# Naming the one component spares install_manifest.txt, which belongs to root after `sudo cmake --install`.
set(CPACK_INSTALL_CMAKE_PROJECTS ${PROJECT_BINARY_DIR} nupi Unspecified /)
set(CPACK_GENERATOR DEB TGZ)
set(CPACK_PACKAGE_CONTACT "The nupi authors")
set(CPACK_PACKAGE_DESCRIPTION_SUMMARY "A workbench for the polyadic pi-calculus")
set(CPACK_PACKAGE_DESCRIPTION "Step through, simulate and verify systems of communicating processes.")
set(CPACK_STRIP_FILES ON)
set(CPACK_DEBIAN_FILE_NAME DEB-DEFAULT)
set(CPACK_DEBIAN_PACKAGE_SECTION science)
set(CPACK_DEBIAN_PACKAGE_SHLIBDEPS ON)
set(CPACK_DEBIAN_PACKAGE_SUGGESTS "graphviz, libfmt-dev, libutf8proc-dev")
include(CPack)

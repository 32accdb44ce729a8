# Writes the page's files into one C++ source. Run with -DOUTPUT=<source> -P.
file(GLOB files RELATIVE ${CMAKE_CURRENT_LIST_DIR} ${CMAKE_CURRENT_LIST_DIR}/*.html ${CMAKE_CURRENT_LIST_DIR}/*.css
     ${CMAKE_CURRENT_LIST_DIR}/*.js)
set(entries "")
foreach(name IN LISTS files)
  file(READ ${CMAKE_CURRENT_LIST_DIR}/${name} text)
  string(APPEND entries "      {\"${name}\", R\"nupi_page(${text})nupi_page\"},\n")
endforeach()
file(WRITE ${OUTPUT} "#include \"step/page_files.hpp\"

#include <array>

std::span<const nupi::cli::PageFile> nupi::cli::page_files() {
  static constexpr auto kFiles = std::to_array<PageFile>({
${entries}  });
  return kFiles;
}
")

#include "support/files.hpp"

#include <unistd.h>

#include "support/catch.hpp"
#include "support/json.hpp"

namespace nupi {
namespace {

namespace fs = std::filesystem;

TEST_CASE("a file is replaced whole or not at all") {
  const fs::path folder = fs::temp_directory_path() / ("nupi-files-test-" + std::to_string(::getpid()));
  fs::create_directories(folder);
  write_file(folder / "out.txt", "old");
  fs::create_symlink("out.txt", folder / "link.txt");

  FileWriter(folder / "out.txt").write("abandoned");
  CHECK(read_file(folder / "out.txt") == "old");
  write_file(folder / "link.txt", "new");
  CHECK(read_file(folder / "out.txt") == "new");
  CHECK_THROWS_AS(write_file(folder / "absent/out.txt", "text"), FileError);
  CHECK_THROWS_AS(write_file(folder, "text"), FileError);

  fs::resize_file(folder / "out.txt", kMaxFileBytes + 1);
  CHECK_THROWS_WITH(read_file(folder / "out.txt"), EndsWith("the limit of 256 MiB"));
  CHECK(fs::remove_all(folder) == 3);  // No temporary file was left.
}

TEST_CASE("JSON takes any bytes") {
  CHECK(Json().set("b", "\xFF\"").set("a", std::vector{1, 2}).dump() == "{\"b\":\"\uFFFD\\\"\",\"a\":[1,2]}");
}

}  // namespace
}  // namespace nupi

#include "runtime/support/files.hpp"

#include "runtime/support/error.hpp"
#include "tests/harness/harness.hpp"

namespace cellc {

TEST_CASE("text loses its byte-order mark and has one kind of line end") {
  CHECK(clean_text("\xEF\xBB\xBFx\r\ny\rz\n", "f") == "x\ny\nz\n");
  CHECK_CONTAINS(message_of<InputError>([] { clean_text(std::string("\xFF\xFEx\0", 4), "f"); }), "UTF-16");
}

TEST_CASE("a file that cannot be read is named") {
  const ScratchFolder folder;
  CHECK_CONTAINS(message_of<InputError>([&] { read_file(folder / "gone"); }), "gone': No such file");
  CHECK_CONTAINS(message_of<InputError>([&] { read_file(folder.path()); }), "Is a directory");
  write_file(folder / "long", std::string((1U << 20U) + 1, 'x'));
  CHECK_CONTAINS(message_of<InputError>([&] { read_file(folder / "long", 1U << 20U); }), "limit of 1 MB");
}

TEST_CASE("a failed write leaves every old file, and nothing else") {
  const ScratchFolder folder;
  write_file(folder / "a", "old");
  CHECK_CONTAINS(message_of<InputError>([&] { write_files({{folder / "a", "new"}, {folder / "no/b", ""}}); }),
                 "cannot write");
  CHECK_CONTAINS(message_of<InputError>([&] { write_files({{folder / "a", "1"}, {folder / "./a", "2"}}); }),
                 "two outputs");
  CHECK_CONTAINS(message_of<InputError>([] { write_file("", "1"); }), "no name");
  CHECK(read_file(folder / "a") == "old");
  CHECK(std::distance(std::filesystem::directory_iterator(folder.path()), {}) == 1);
}

TEST_CASE("a write goes through a link and keeps the file's permissions") {
  const ScratchFolder folder;
  write_file(folder / "real", "old");
  std::filesystem::permissions(folder / "real", std::filesystem::perms(0600));
  std::filesystem::create_symlink("real", folder / "link");
  write_file(folder / "link", "new");
  CHECK(read_file(folder / "real") == "new");
  CHECK(std::filesystem::status(folder / "real").permissions() == std::filesystem::perms(0600));
}

}  // namespace cellc

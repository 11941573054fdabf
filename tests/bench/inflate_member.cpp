// usage: inflate_member ZIP MEMBER. Inflates it into memory, as any reader of it must.

#include <zip.h>

#include <memory>

int main(int argc, char** argv) {
  zip_t* archive = argc == 3 ? zip_open(argv[1], ZIP_RDONLY, nullptr) : nullptr;
  zip_stat_t status;
  if (archive == nullptr || zip_stat(archive, argv[2], 0, &status) != 0) return 1;
  // NOLINTNEXTLINE(modernize-avoid-c-arrays): a vector would spend time on zeroing it.
  const auto contents = std::make_unique_for_overwrite<char[]>(status.size);
  zip_file_t* member = zip_fopen(archive, argv[2], 0);
  return member != nullptr && zip_fread(member, contents.get(), status.size) > 0 ? 0 : 1;
}

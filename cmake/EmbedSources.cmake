# Writes files of the source tree into a unit of C++, for compare/results/source_files.hpp:
#   cmake -DROOT=FOLDER -DFILES=LIST -DOUTPUT=FILE -P EmbedSources.cmake

set(entries "")
foreach(path IN LISTS FILES)
  file(READ "${ROOT}/${path}" text)
  string(APPEND entries "{\"${path}\", R\"embedded(${text})embedded\"},\n")
endforeach()
file(WRITE "${OUTPUT}" "#include \"compare/results/source_files.hpp\"

static constexpr crosslane::tool::SourceFile files[] = {
${entries}};
const std::span<const crosslane::tool::SourceFile> crosslane::tool::source_files = files;
")

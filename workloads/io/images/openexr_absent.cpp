#include "workloads/io/images/codecs.hpp"

namespace crosslane::io {

HdrImage decode_openexr(const Input& input, Warnings& /*warnings*/) {
  input.fail(
      "the file is an OpenEXR image, but Crosslane was built without OpenEXR; install "
      "libopenexr-dev and build again, or convert the file to PFM");
}

}  // namespace crosslane::io

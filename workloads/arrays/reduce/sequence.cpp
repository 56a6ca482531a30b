#include "workloads/arrays/reduce/sequence.hpp"

#include "workloads/framework/pooling.hpp"

namespace crosslane::workloads::reduce {

io::Array read_sequence(const Request& request, bool takes_matrices, io::Warnings& warnings) {
  if (request.files.empty()) return {};
  io::Array file = io::read_array(request.files[0], request.reading, warnings);
  if (!takes_matrices || has_unlike_columns(file)) warn_of_pooling(file, warnings);
  return file;
}

}  // namespace crosslane::workloads::reduce

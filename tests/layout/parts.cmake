# The parts of the source tree. part(PART MAY_INCLUDE...) and forbid(PART PATTERN WHAT) take the
# starts of paths. A part holds its subfolders, and may include itself.

set(public core/include/)
set(below_backends core/support/ core/compiler/ir/ core/compiler/passes/ core/compiler/emit/)
set(contract core/runtime/backend.hpp core/runtime/host_device.hpp core/runtime/line_profile.hpp
  core/runtime/services.hpp core/compiler/trace/trace.hpp)

part(${public})
part(core/support/ ${public})
part(core/compiler/ir/ ${public} core/support/)
part(core/compiler/passes/ ${public} core/support/ core/compiler/ir/)
part(core/compiler/emit/ ${public} core/support/ core/compiler/ir/ core/compiler/passes/)
part(core/compiler/trace/ ${public} core/support/ core/compiler/ir/ core/compiler/passes/)
part(core/runtime/ ${public} core/support/ core/compiler/)
part(core/tuning/ ${public} core/support/ core/compiler/ core/runtime/)
part(core/spread/ ${public} core/support/ core/runtime/)
set(above_runtime core/runtime/views.hpp core/runtime/recording_scope.hpp)
part(core/algorithms/ ${public} core/support/ ${above_runtime})
part(core/models/ ${public} core/support/ ${above_runtime} core/algorithms/)

part(backends/common/ ${public} ${below_backends} ${contract})
foreach(backend cuda hip opencl openmp vulkan kokkos check)
  part(backends/${backend}/ ${public} ${below_backends} ${contract} backends/common/)
endforeach()
part(backends/transport/ ${public} core/spread/messenger.hpp)

part(workloads/io/ ${public})
part(workloads/framework/ ${public} workloads/io/)
set(for_workloads workloads/catalogue. workloads/io/ workloads/framework/include/
  workloads/framework/vocabulary. workloads/framework/files. workloads/framework/host_array.)
foreach(family arrays linear images signals simulation primes)
  part(workloads/${family}/ ${public} ${for_workloads})
  forbid(workloads/${family}/ "detail::|crosslane/[a-z_/]*detail/" "uses what programs must not")
endforeach()
part(workloads/catalogue. ${public} workloads/)

# Each of the tool's folders may include those before it.
set(before ${public} workloads/)
foreach(folder results peers plain survey cli measure)
  part(compare/${folder}/ ${before})
  list(APPEND before compare/${folder}/)
endforeach()
list(REMOVE_ITEM before compare/measure/)
foreach(format text json html)
  part(compare/report/${format}/ ${before} compare/report/text/)
endforeach()
part(compare/program/ ${before} compare/measure/ compare/report/text/
  core/runtime/observe/protocol.hpp)
part(compare/commands/ ${before} compare/measure/ compare/report/ compare/program/)
part(compare/own/ ${before} compare/measure/ compare/commands/)

forbid(compare/ "crosslane/[a-z_/]*detail/" "includes what programs must not")

set(names cuda hip opencl openmp vulkan kokkos nvidia amd intel pocl rocm nvrtc ptx cublas)
list(JOIN names "|" names)
foreach(written_once workloads/ core/algorithms/ core/models/ ${public}crosslane/algorithms/
                     ${public}crosslane/models/)
  forbid(${written_once} "[^a-z](${names})[^a-z]|\"check[\":]" "names a backend or a vendor")
endforeach()

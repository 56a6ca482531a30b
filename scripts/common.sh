# shellcheck shell=bash
# What the scripts share: finding and installing dependencies, and building.
# Everything here prints to standard error, which leaves standard output to the tool.

root=$(cd "$(dirname "${BASH_SOURCE[0]}")/.." && pwd)
build_dir=$root/build/release
local_prefix=$root/.deps

# Version 22 passes over the system's headers, which saves a third of the time. Debian 12 has it
# among its security updates, and Ubuntu 24.04 lacks it.
if grep -qrs debian-security /etc/apt/sources.list*; then tidy_version=22; else tidy_version=19; fi

# Group, Debian package, conda-forge packages, and the command that finds it on any system.
# Nothing builds without the group "build"; lacking another costs a format, a device, a peer or a test.
dependencies() {
  cat <<END
build   g++                     gxx=14                  has_compiler
build   cmake                   cmake                   has_cmake
build   ninja-build             ninja                   has_program ninja
build   libfmt-dev              fmt                     has_header fmt/format.h
build   libxxhash-dev           xxhash                  has_header xxhash.h
build   libcli11-dev            cli11                   has_header CLI/CLI.hpp
build   nlohmann-json3-dev      nlohmann_json           has_header nlohmann/json.hpp
build   doctest-dev             doctest                 has_header doctest/doctest.h
build   libpng-dev              libpng,zlib             has_header png.h
build   libjpeg-dev             libjpeg-turbo           has_header jpeglib.h
files   libopenexr-dev          openexr                 has_header OpenEXR/openexr.h
devices ocl-icd-opencl-dev      ocl-icd,opencl-headers  has_header CL/cl.h
devices pocl-opencl-icd         pocl,ocl-icd-system     has_pocl
devices libvulkan-dev           -                       has_header vulkan/vulkan_core.h
devices libshaderc-dev          -                       has_header shaderc/shaderc.hpp
files   libsndfile1-dev         libsndfile              has_header sndfile.h
devices libopenmpi-dev          -                       has_program mpicxx
devices openmpi-bin             -                       has_program mpirun
peers   libopenblas-openmp-dev  -                       has_header openblas_config.h
peers   libopencv-imgproc-dev   -                       has_header opencv4/opencv2/imgproc.hpp
peers   libprimesieve-dev       -                       has_header primesieve.hpp
tests   git                     -                       has_program git
tests   locales                 -                       test -f /usr/share/i18n/locales/de_DE
tests   clang-19                -                       has_program clang++-19
tests   libtrilinos-kokkos-dev  -                       has_header trilinos/Kokkos_Core.hpp
tests   mesa-vulkan-drivers     -                       has_lavapipe
tests   oclgrind                -                       has_program oclgrind
tests   libamdhip64-dev         -                       has_header hip/hiprtc.h
tests   rocm-device-libs*       -                       has_amd_device_libraries
tests   chromium                -                       has_program chromium
tests   llvm-19                 -                       has_program llvm-objdump-19
fuzz    clang-19                -                       has_program clang++-19
fuzz    libclang-rt-19-dev      -                       has_libfuzzer
lint    clang-format-19         -                       has_program clang-format-19
lint    clang-tidy-$tidy_version -                      has_program clang-tidy-$tidy_version
lint    libomp-$tidy_version-dev -                      has_clang_header omp.h
lint    shellcheck              -                       has_program shellcheck
END
}

say() { printf '%s\n' "$@" >&2; }

has_program() { command -v "$1" >/dev/null; }

preprocesses() { "${CXX:-c++}" -std=c++20 -E -x c++ - <<<"$1" >/dev/null 2>&1; }

has_header() { preprocesses "#if !__has_include(<$1>)"$'\n#error\n#endif'; }

has_clang_header() { [[ -f /usr/lib/llvm-$tidy_version/lib/clang/$tidy_version/include/$1 ]]; }

has_libfuzzer() { compgen -G '/usr/lib/llvm-19/lib/clang/19/lib/*/libclang_rt.fuzzer*.a' >/dev/null; }

has_compiler() { preprocesses $'#if __GNUC__ < 12 && __clang_major__ < 16\n#error\n#endif'; }

# Reading the presets takes the same version as building.
has_cmake() { (cd "$root" && cmake --list-presets) >/dev/null 2>&1; }

has_pocl() { grep -qsi pocl /etc/OpenCL/vendors/*.icd "$local_prefix"/etc/OpenCL/vendors/*.icd; }

has_lavapipe() { compgen -G '/usr/share/vulkan/icd.d/lvp_icd*.json' >/dev/null; }

# Debian and Ubuntu name the package and its folder differently.
has_amd_device_libraries() {
  compgen -G '/usr/lib/*/amdgcn/bitcode/opencl.bc' >/dev/null ||
    compgen -G '/usr/lib/llvm-*/lib/clang/*/amdgcn/bitcode/opencl.bc' >/dev/null
}

# Prints the Debian names of what is missing from the groups given, on one line.
missing_packages() {
  local group package probe missing=()
  while read -r group package _ probe; do
    [[ " $* " == *" $group "* ]] || continue
    # shellcheck disable=SC2086  # A probe is a command with its argument.
    $probe </dev/null || missing+=("$package")
  done < <(dependencies)
  echo "${missing[*]}"
}

has_local_prefix() { [[ -e $local_prefix/complete ]]; }

use_local_prefix() {
  export PATH=$local_prefix/bin:$PATH
  export CXX=$local_prefix/bin/g++
  export CMAKE_PREFIX_PATH=$local_prefix${CMAKE_PREFIX_PATH:+:$CMAKE_PREFIX_PATH}
}

install_with_apt() {
  has_program apt-get || return 1
  local as_root=()
  if ((EUID != 0)); then
    has_program sudo && { [[ -t 0 ]] || sudo -n true 2>/dev/null; } || return 1
    as_root=(sudo)
  fi
  say "Installing with apt: $*"
  local apt=("${as_root[@]}" env DEBIAN_FRONTEND=noninteractive apt-get -q -o DPkg::Lock::Timeout=120)
  # One unreachable source fails the update, but the others may hold all that is needed.
  [[ -n ${apt_updated:-} ]] || "${apt[@]}" update </dev/null >&2 || true
  apt_updated=yes
  "${apt[@]}" install -y --no-install-recommends "$@" </dev/null >&2
}

offer_local_prefix() {
  say "Missing or too old, by their Debian names: $1" \
    "Either install them as root, or run scripts/install-local, which needs no root:" \
    "it puts a compiler and the libraries from conda-forge into $local_prefix."
  local answer=
  if [[ -t 0 && -t 2 ]]; then read -r -p "Run scripts/install-local now? [y/N] " answer || true; fi
  [[ $answer == [yY]* ]] || exit 1
  "$root/scripts/install-local"
  use_local_prefix
}

# Installs what is missing from the groups given. Only the lack of the group "build" is fatal.
install_dependencies() {
  if has_local_prefix; then
    use_local_prefix
    return
  fi
  [[ -n $(missing_packages "$@") ]] || return 0
  # Group by group, so that an optional package that this system lacks holds up no other.
  local group missing
  for group in "$@"; do
    missing=$(missing_packages "$group")
    # shellcheck disable=SC2086  # One word for each package.
    if [[ -n $missing ]] && install_with_apt $missing; then rm -f "$build_dir/build.ninja"; fi
  done
  missing=$(missing_packages "$@")
  if [[ -n $(missing_packages build) ]]; then
    offer_local_prefix "$missing"
  elif [[ -n $missing ]]; then
    say "Going on without these optional packages: $missing"
  fi
}

# Builds the targets given, in silence when they are up to date.
build() (
  mkdir -p "$build_dir"
  # Scripts that start together take turns.
  exec 9>"$build_dir/.lock"
  if has_program flock; then flock 9; fi
  [[ -f $build_dir/build.ninja ]] || cmake -S "$root" --preset release >&2
  [[ $(ninja -C "$build_dir" -n "$@" 2>&1) == *"no work to do"* ]] ||
    cmake --build "$build_dir" --parallel "$(nproc)" --target "$@" >&2
) </dev/null

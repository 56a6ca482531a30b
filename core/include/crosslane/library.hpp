#pragma once

#include <functional>
#include <string>
#include <string_view>

namespace crosslane {

/// The library's version, such as "0.1.0".
std::string_view version();

/// The folder beside the library that holds its modules, one subfolder for each kind.
std::string module_folder();

/// Receives the library's warnings in place of standard error. An empty handler restores that.
void set_warning_handler(std::function<void(std::string_view)> handler);

}  // namespace crosslane

#include "compare/commands/tool.hpp"
#include "workloads/catalogue.hpp"

int main(int argc, char** argv) {
  return crosslane::tool::run_tool({argv + 1, argv + argc}, crosslane::workloads::catalogue());
}

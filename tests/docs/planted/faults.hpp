#pragma once

namespace detail {
struct Hidden {};
void hidden();
}  // namespace detail

class Known {
 public:
  void kept();
  void lost_member();

 private:
  void hidden_member();
};

struct LostType {};

void lost_function();

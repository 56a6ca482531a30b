#include "backends/common/cuda_hip/graph.hpp"

#include <mutex>

namespace crosslane::cuda_hip {
namespace {

class GpuGraph final : public backend::Graph {
 public:
  GpuGraph(Context context, Stream* target) : context_(context), target_(target) {}

  ~GpuGraph() override {
    if (context_.has_ended()) return;
    if (executable_ != nullptr) {
      context_->synchronize_stream(target_);
      context_->destroy_executable(executable_);
    }
    if (source_.graph != nullptr) context_->destroy_graph(source_.graph);
    if (source_.module != nullptr) context_->unload_module(source_.module);
  }

  bool build(const Capture& capture) {
    const std::scoped_lock lock(context_.current().capturing);
    const Status begun =
        capture.loop ? context_.current().begin_loop(capture.stream, *capture.loop, &source_)
                     : context_->begin_capture(capture.stream, relaxed_capture);
    if (begun != 0) return false;
    const bool was_given = give(capture);
    cuda_hip::Graph* body = nullptr;
    const Status ended =
        context_->end_capture(capture.stream, capture.loop ? &body : &source_.graph);
    return was_given && ended == 0 && context_->instantiate(&executable_, source_.graph, 0) == 0;
  }

  void launch() override {
    context_.require(context_->launch_graph(executable_, target_), "replaying a recording");
  }

 private:
  [[nodiscard]] bool give(const Capture& capture) const {
    try {
      capture.give();
    } catch (const DeviceError&) {
      // Launched one by one, the work shows whether the fault is its own.
      return false;
    }
    return !source_.end_turn || source_.end_turn() == 0;
  }

  Context context_;
  Stream* target_;
  OpenLoop source_;
  ExecutableGraph* executable_ = nullptr;
};

}  // namespace

std::unique_ptr<backend::Graph> capture_graph(Context context, const Capture& capture,
                                              Stream* target) {
  if (context->instantiate == nullptr) return nullptr;
  auto graph = std::make_unique<GpuGraph>(context, target);
  if (!graph->build(capture)) return nullptr;
  return graph;
}

}  // namespace crosslane::cuda_hip

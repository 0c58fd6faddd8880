// An array on the host and its twin on the device: which is current, and what is still using them.
#pragma once

#include <cuda_runtime_api.h>

#include <cstdint>
#include <vector>

#include <stridewise/base/stream.hpp>
#include <stridewise/buffers/buffer.hpp>
#include <stridewise/operations/copy.hpp>

namespace stridewise::detail {

// All queued work on the device's array forms one chain: each use waits for last_use_, on whatever
// stream, and then records it again. Only the kernels of a stream that holds a view, a *loan*, are
// outside it. Any number of streams may hold one, until the array is changed or copied.
template <class T>
class mirror {
 public:
  explicit mirror(std::int64_t size) : device_(size) {}
  mirror(const mirror&) = delete;
  mirror& operator=(const mirror&) = delete;
  ~mirror() {
    if (!loans_.empty()) cudaDeviceSynchronize();
    cudaEventSynchronize(last_use_);
  }

  void upload(cudaStream_t stream) {
    if (!device_is_current_) start(host_, device_, stream);
  }
  void download(cudaStream_t stream) {
    // Pinning is slow, so a result that the host never reads gets no host array.
    if (host_.size() != device_.size()) host_ = pinned_buffer<T>(device_.size());
    if (!host_is_current_) start(device_, host_, stream);
  }
  void wait_for_copy() const { last_copy_.synchronize(); }

  T* on_host(bool edits) {
    download(nullptr);
    wait_for_copy();
    if (edits) device_is_current_ = false;
    return host_.data();
  }
  // For the library's own work, which `record_work` follows at once.
  T* on_device(bool edits, cudaStream_t stream) {
    upload(stream);
    join_chain(stream, edits);
    if (edits) host_is_current_ = false;
    return device_.data();
  }

  T* lend(bool edits, cudaStream_t stream) {
    T* const data = on_device(edits, stream);
    const unsigned long long id = id_of(stream);
    std::erase(loans_, loan{id, edits});
    loans_.push_back({id, edits});
    return data;
  }

  void record_work(cudaStream_t stream) {
    check(cudaStreamWaitEvent(stream, last_use_, 0), "buffered_matrix");
    last_use_.record(stream);
  }

  void end_loan(cudaStream_t stream) {
    record_work(stream);
    std::erase_if(loans_, [id = id_of(stream)](loan each) { return each.stream == id; });
  }

  [[nodiscard]] bool host_is_current() const { return host_is_current_; }
  [[nodiscard]] bool device_is_current() const { return device_is_current_; }

 private:
  struct loan {
    unsigned long long stream;
    bool is_writable;
    bool operator==(const loan&) const = default;
  };

  // A new stream may get the handle of a destroyed one, but never its id.
  static unsigned long long id_of(cudaStream_t stream) {
    unsigned long long id = 0;
    check(cudaStreamGetId(stream, &id), "buffered_matrix");
    return id;
  }
  void join_chain(cudaStream_t stream, bool writes) {
    const unsigned long long own = id_of(stream);
    const auto is_in_the_way = [&](loan each) {
      return each.stream != own && (writes || each.is_writable);
    };
    bool must_wait = false;
    for (const loan each : loans_) must_wait |= is_in_the_way(each);
    // A borrower's kernels are not in the chain, and its stream may be destroyed by now.
    if (must_wait) check(cudaDeviceSynchronize(), "buffered_matrix");
    if (writes) std::erase_if(loans_, is_in_the_way);
    check(cudaStreamWaitEvent(stream, last_use_, 0), "buffered_matrix");
  }

  template <class From, class To>
  void start(const From& from, To& to, cudaStream_t stream) {
    join_chain(stream, !device_is_current_);
    copy_async(from, to, stream);
    last_copy_.record(stream);
    end_loan(stream);
    // The writers have been waited for, and a copy ends their views.
    std::erase_if(loans_, [](loan each) { return each.is_writable; });
    host_is_current_ = device_is_current_ = true;
  }

  device_buffer<T> device_;
  pinned_buffer<T> host_;
  event last_use_{cudaEventDisableTiming};
  event last_copy_{cudaEventDisableTiming};
  bool host_is_current_ = true;  // A copy counts from the moment it is queued.
  bool device_is_current_ = true;
  std::vector<loan> loans_;  // <map> and <algorithm> would slow every user's build.
};

}  // namespace stridewise::detail

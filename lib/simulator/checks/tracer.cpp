// Records each access with its values, and each barrier, launch and copy, for the player.
//
// It keeps no copy of memory. A value is known from the events that carry it, so a trace that is
// narrowed to one block of a huge array stays small. What is left out becomes a *gap*, which names
// the arrays that it wrote, so that the player never credits a cell to the wrong writer.
#include <algorithm>
#include <cstdlib>
#include <utility>

#include "base/protocol.hpp"
#include "base/wording.hpp"
#include "checks/check.hpp"
#include "device/block.hpp"
#include "device/instructions/scalar.hpp"
#include "report/trace.hpp"

namespace sw_sim::checks {
namespace {

using namespace device;

constexpr std::uint64_t most_values_of_an_array = 32U << 10U;  // bytes, in one copy or launch
constexpr std::uint64_t value_bytes_for_an_access = 2, accesses_for_a_row = 12;  // of the limit

std::string_view space_of(const Array& array) {
  switch (array.storage) {
    case Storage::shared: return "shared";
    case Storage::constant: return "constant";
    case Storage::managed: return "managed";
    default: return array.is_on_host() ? "pinned" : "global";
  }
}

/// What the elements probably are, for an array whose type the source does not tell.
std::string_view likely_type(ptx::Type type) {
  if (is_float(type) && size_of(type) >= 4 && !is_pair(type))
    return type == ptx::Type::f64 ? "double" : "float";
  switch (size_of(type)) {
    case 1: return "uint8";
    case 2: return "int16";
    case 8: return "int64";
    default: return "int";
  }
}

/// Whether this is `judge::untouched` going into an output, whose cells should look unwritten.
bool is_judges_filler(const Transfer& row) {
  static const bool is_judged = std::getenv(protocol::judge_variable) != nullptr;
  if (!is_judged || row.is_fill || row.from != nullptr || row.bytes != row.to->size) return false;
  return std::ranges::all_of(report::Bytes{row.to->data, row.bytes},
                             [](std::byte byte) { return byte == std::byte{0xA5}; });
}

class Tracer : public Observer {
 public:
  Tracer(report::Journal& journal, report::TraceScope scope)
      : writer_(journal), scope_(std::move(scope)) {}

  void on_job_begin(const Job& /*job*/) override { copy_ = {}; }

  void on_transfer(const Transfer& row) override {
    if ((row.to == nullptr && row.from == nullptr) || is_judges_filler(row)) return;
    if (is_full() || ++copied_rows_ > scope_.limit / accesses_for_a_row) {
      is_copy_cut_ = true;
      if (row.to != nullptr) gap_.written.insert(number_of(*row.to));
      return;
    }
    if (copy_.rows.empty()) values_left_ = most_values_of_an_array;
    if (row.to != nullptr) copy_.to = number_of(*row.to);
    if (row.from != nullptr) copy_.from = number_of(*row.from);
    copy_.is_fill = row.is_fill;
    const report::Bytes values =
        row.to != nullptr ? rationed({row.to->data + row.to_offset, row.bytes}) : report::Bytes{};
    copy_.rows.push_back({.to_offset = row.to != nullptr ? row.to_offset : 0,
                          .from_offset = row.from != nullptr ? row.from_offset : 0,
                          .bytes = row.bytes,
                          .first_values = {values.begin(), values.end()}});
  }

  void on_job_end(const Job& job) override {
    if (!copy_.rows.empty()) {
      copy_.call = job.call;
      copy_.line = job.site.line();
      if (!is_copy_cut_) close_gap();
      writer_.add(copy_);
      writer_.flush(launches_, past_cap_);
    }
    gap_.copies += std::exchange(is_copy_cut_, false) ? 1 : 0;
  }

  void on_unchecked_launch() override {
    ++gap_.launches;
    gap_.is_blind = true;
  }

  void on_launch_begin(const Launch& launch) override {
    launch_ = &launch;
    const ptx::Program& program = *launch.program;
    const bool is_named = scope_.kernel.empty() || scope_.kernel == program.name;
    launches_ += is_named ? 1 : 0;
    is_launch_in_scope_ = is_named && (scope_.launch == 0 || scope_.launch == launches_);
    used_.clear();
    if (!is_launch_in_scope_ || !take_room(1)) {
      ++gap_.launches;
      return;
    }
    close_gap();
    report::TracedLaunch traced{.kernel = program.name,
                                .signature = program.signature,
                                .line = program.source_map->readers_line(program.position),
                                .number = launches_,
                                .stream = launch.stream,
                                .grid = launch.grid,
                                .block = launch.block};
    for (const auto [offset, size] : program.functions[0].parameters)
      traced.arguments.emplace_back(&launch.arguments[offset], size);
    writer_.add(traced);
  }

  void on_launch_end(const Launch& /*launch*/, Outcome /*outcome*/) override {
    writer_.flush(launches_, past_cap_);
  }

  void on_block_begin(const Block& block) override {
    Extent wanted{};
    std::ranges::copy(scope_.block, wanted.begin());
    is_in_scope_ = is_launch_in_scope_ && (scope_.block.empty() || block.index() == wanted);
    if (!is_in_scope_ || !take_room(1)) return;
    close_gap();
    writer_.add_block(block.id());
  }

  void on_block_resume(const Block& block) override { on_block_begin(block); }

  void on_barrier(const Block& /*block*/, std::span<const Waiter> waiters,
                  bool /*whole_block*/) override {
    if (is_in_scope_ && take_room(1)) writer_.add_barrier(line_of(*waiters[0].instruction), {});
  }

  void on_syncwarp(const Warp& warp, const ptx::Instruction& instruction, Mask /*lanes*/) override {
    if (instruction.op == ptx::Op::syncwarp && is_in_scope_ && take_room(1))
      writer_.add_barrier(line_of(instruction), warp.number);
  }

  void on_bad_access(const BadAccess& access) override {
    if (is_in_scope_ && take_room(1))
      writer_.add_refusal(line_of(access.instruction), access.warp.number, access.lane);
  }

  void on_constant_read(const Access& access) override { on_access(access); }

  void on_access(const Access& access) override {
    if (access.instruction.op == ptx::Op::mbarrier) return;
    if (!is_in_scope_ || !take_room(lane_count(access.lanes))) {
      past_cap_ += is_in_scope_ ? lane_count(access.lanes) : 0;
      if (access.kind != AccessKind::load && access.array.storage != Storage::shared)
        gap_.written.insert(number_of(access.array));
      return;
    }
    report::TracedAccess traced{.kind = access.kind,
                                .line = line_of(access.instruction),
                                .warp = access.warp.number,
                                .array = number_of(access.array),
                                .size = access.size,
                                .lanes = access.lanes,
                                .type = likely_type(access.instruction.type)};
    if (used_.insert(traced.array).second) add_use(access.array, traced.array);
    std::map<std::uint64_t, std::uint64_t> updated;  // by the lanes before, in an atomic
    for (const unsigned lane : each_lane(access.lanes)) {
      traced.offsets.push_back(access.offsets[lane]);
      const Payload value = value_after(access, lane, updated);
      traced.values.insert(traced.values.end(), value.begin(), value.begin() + access.size);
    }
    writer_.add(traced);
  }

 private:
  static Payload value_after(const Access& access, unsigned lane,
                             std::map<std::uint64_t, std::uint64_t>& updated) {
    if (access.kind == AccessKind::store) return access.stored_by(lane);
    Payload value{};
    std::memcpy(value.data(), access.array.data + access.offsets[lane], access.size);
    if (access.kind == AccessKind::load) return value;
    std::uint64_t& cell =
        updated.try_emplace(access.offsets[lane], read_as<std::uint64_t>(value.data()))
            .first->second;
    const Registers& registers = access.warp.registers;
    const auto& in = access.instruction.in;
    cell =
        combined(access.instruction, cell, registers.get(in[1], lane), registers.get(in[2], lane)) &
        low_bits(8ULL * access.size);
    std::memcpy(value.data(), &cell, sizeof cell);
    return value;
  }

  [[nodiscard]] SourceLine line_of(const ptx::Instruction& instruction) const {
    return launch_->program->line_of(instruction);
  }

  [[nodiscard]] bool is_full() const { return entries_ > scope_.limit; }

  bool take_room(std::uint64_t count) {
    entries_ += count;
    return !is_full();
  }

  /// As many of the first bytes as there is room for.
  report::Bytes rationed(report::Bytes values) {
    const std::uint64_t count =
        std::min({std::uint64_t{values.size()}, values_left_,
                  (scope_.limit * value_bytes_for_an_access) - values_taken_});
    values_left_ -= count;
    values_taken_ += count;
    return values.first(count);
  }

  unsigned number_of(const Array& array) {
    const bool is_shared = array.storage == Storage::shared;
    const auto [entry, is_new] = arrays_.try_emplace(
        {is_shared ? static_cast<const void*>(launch_->program) : &array, array.base, array.size},
        arrays_.size());
    if (is_new) {
      writer_.add(report::TracedArray{
          .name = array.number != 0 ? text("allocation {}", array.number) : array.name,
          .space = space_of(array),
          .bytes = array.size,
          .pitch = array.pitch,
          .row_bytes = array.row_bytes});
    }
    return entry->second;
  }

  void add_use(const Array& array, unsigned number) {
    std::vector<report::TracedPointer> pointers;
    const std::vector<ptx::Region>& parameters = launch_->program->functions[0].parameters;
    for (std::size_t index = 0; index < parameters.size(); ++index) {
      const auto [offset, size] = parameters[index];
      for (std::uint64_t at = ptx::round_up(offset, 8); at + 8 <= offset + size; at += 8) {
        const auto address = read_as<std::uint64_t>(&launch_->arguments[at]);
        if (array.holds(address)) pointers.push_back({index, at - offset, address - array.base});
      }
    }
    // No event tells what the host wrote there, or what a variable started with.
    const bool is_set_unseen =
        array.host_can_reach() || (array.number == 0 && array.storage != Storage::shared);
    values_left_ = is_set_unseen ? most_values_of_an_array : 0;
    writer_.add_use(number, pointers, rationed({array.data, array.size}));
  }

  void close_gap() {
    if (gap_.launches != 0 || gap_.copies != 0 || !gap_.written.empty())
      writer_.add(std::exchange(gap_, {}));
  }

  report::TraceWriter writer_;
  report::TraceScope scope_;
  const Launch* launch_ = nullptr;
  bool is_launch_in_scope_ = false, is_in_scope_ = false;
  bool is_copy_cut_ = false;
  std::uint64_t launches_ = 0, entries_ = 0, past_cap_ = 0;
  std::uint64_t copied_rows_ = 0, values_taken_ = 0, values_left_ = 0;
  std::map<std::tuple<const void*, std::uint64_t, std::uint64_t>, unsigned> arrays_;
  std::set<unsigned> used_;  // by the running launch
  report::TracedCopy copy_;
  report::TracedGap gap_;
};

}  // namespace

ObserverPointer tracer(report::Journal& journal, const char* scope) {
  return std::make_unique<Tracer>(journal, report::TraceScope::read(scope));
}

}  // namespace sw_sim::checks

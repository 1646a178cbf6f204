#pragma once

#include <functional>
#include <optional>
#include <span>
#include <string_view>
#include <vector>

#include "line/record.hpp"
#include "store/redis/holders.hpp"

// Redis's side of a line, which is also the second copy of each entry.
namespace seckill::line {

/// In chunks, with SCAN's guarantee: all that stay are seen, some perhaps twice.
void scan_entries(Stores& stores, KeyTag key_tag, const std::function<void(std::span<const Entry>)>& visit);

/// Stores what Redis knows and `record` lacks, so that even a purged queue loses nothing. Calls `after_chunk`
/// now and then. Returns whether there was anything.
bool store_missing_entries(Stores& stores, const Sale& sale, Record& record, bool only_of_draw = false,
                           const std::function<void()>& after_chunk = {});

struct Page {
    std::vector<PlacedEntry> entries;
    std::optional<std::int64_t> next;
};

/// In the order of the line, or before a draw in the order of arrival. Without `state`, the entries that
/// wait.
Page list_entries(Stores& stores, const Sale& sale, std::optional<std::string_view> state, std::int64_t after,
                  std::size_t limit);

}  // namespace seckill::line

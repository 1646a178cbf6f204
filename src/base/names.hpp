#pragma once

#include <cstddef>
#include <optional>
#include <span>
#include <string_view>

/// Telling a slip in a name from a name that has nothing to do with ours.
namespace seckill {

/// How many letters must be added, dropped, replaced or swapped with a neighbour to turn one into the other.
std::size_t edit_distance(std::string_view from, std::string_view to);

/// The one of `names` that `typed` was probably meant to be. For `requiredGroup` that is a plural or a typo,
/// some of its words (`Group`, `reqGroup`), more words after it (`required_group_name`), or one of its two
/// words beside another (`memberGroup`).
std::optional<std::string_view> name_close_to(std::string_view typed,
                                              std::span<const std::string_view> names);

}  // namespace seckill

#pragma once

#include <span>
#include <string_view>

#include "base/invalid.hpp"
#include "base/phrase.hpp"

/// The console's words for what the rest of the service says only as the API does.
namespace seckill::sales {

/// A column or a field of ours: `beginTime`, which the console calls “Starts”.
Phrase field_named(std::string_view name);
Phrase fields_named(std::span<const std::string_view> names);

/// Why a sale's own checks refuse a field, without the field's name. A reason that is unknown here stays in
/// English.
Phrase reason_of(const Invalid& invalid);

}  // namespace seckill::sales

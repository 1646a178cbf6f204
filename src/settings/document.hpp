#pragma once

#include <toml++/toml.h>

#include <cstddef>
#include <string>
#include <string_view>
#include <system_error>

#include <tl/expected.hpp>

#include "settings/settings.hpp"

// A settings file as TOML, whatever its keys mean.
namespace seckill::config {

inline constexpr std::size_t max_file_size = std::size_t{64} * 1024;

/// At most one byte more than `max_file_size`, by which a caller notices a file that is too long.
tl::expected<std::string, std::error_code> read_small_file(const std::filesystem::path& path);

/// Stands for bytes that were not text. They do no harm in a comment.
inline constexpr std::string_view unreadable_character = "\uFFFD";

/// Takes UTF-8, or UTF-16 with a byte order mark, and any line ends. Throws a UsageError that quotes nothing
/// from the file.
toml::table parse_document(const SettingsFile& file);

/// The file as UTF-8 with one text value set, and its comments and layout kept.
std::string with_text_value(const SettingsFile& file, std::string_view section, std::string_view key,
                            std::string_view value);

}  // namespace seckill::config

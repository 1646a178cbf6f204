// Where settings come from: the files and the environment of this process.

#include <fmt/format.h>
#include <unistd.h>

#include <cstdio>
#include <memory>
#include <system_error>

#include "settings/document.hpp"
#include "settings/settings.hpp"
#include "settings/usage_error.hpp"

namespace seckill {

tl::expected<std::string, std::error_code> config::read_small_file(const std::filesystem::path& path) {
    const std::unique_ptr<std::FILE, int (*)(std::FILE*)> file{std::fopen(path.c_str(), "rbe"), std::fclose};
    std::string bytes(max_file_size + 1, '\0');
    if (file) bytes.resize(std::fread(bytes.data(), 1, bytes.size(), file.get()));
    if (!file || std::ferror(file.get()) != 0)
        return tl::unexpected{std::error_code{errno, std::generic_category()}};
    return bytes;
}

SettingsFile read_settings_file(const std::filesystem::path& path) {
    auto bytes = config::read_small_file(path);
    if (!bytes)
        throw UsageError{
            fmt::format("cannot read the settings file {}: {}", path.string(), bytes.error().message())};
    return {.path = path, .bytes = std::move(*bytes)};
}

Settings read_settings(const std::optional<std::filesystem::path>& file, Completeness completeness) {
    std::vector<SettingsFile> files;
    if (file) files.push_back(read_settings_file(*file));
    return parse_settings(files, process_environment(), completeness);
}

EnvironmentVariables process_environment() {
    EnvironmentVariables environment;
    for (char** entry = environ; *entry != nullptr; ++entry) {
        const std::string_view pair = *entry;
        if (const std::size_t split = pair.find('='); split != std::string_view::npos) {
            environment.emplace(pair.substr(0, split), pair.substr(split + 1));
        }
    }
    return environment;
}

}  // namespace seckill

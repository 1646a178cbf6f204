// Where settings come from: the files and the environment of this process.

#include <fmt/format.h>
#include <pwd.h>
#include <unistd.h>

#include <cstdio>
#include <cstdlib>
#include <memory>
#include <system_error>

#include "cli/command.hpp"
#include "cli/settings.hpp"
#include "cli/settings/document.hpp"

namespace seckill::cli {
namespace config {
namespace {

constexpr std::string_view system_file = "/etc/seckill/seckill.toml";

std::optional<std::filesystem::path> path_in(const char* variable) {
    const char* value = std::getenv(variable);
    if (value == nullptr || *value == '\0') return std::nullopt;
    return value;
}

/// A symbolic link to the file of this user's last `up`.
std::filesystem::path last_up_link() {
    const auto home = [] {
        if (const auto path = path_in("HOME")) return *path;
        const passwd* user = getpwuid(geteuid());
        return std::filesystem::path{user != nullptr ? user->pw_dir : "/"};
    };
    const auto state = path_in("XDG_STATE_HOME");
    return (state ? *state : home() / ".local/state") / "seckill/last-up.toml";
}

}  // namespace
}  // namespace config

SettingsFile read_settings_file(const std::filesystem::path& path) {
    const std::unique_ptr<std::FILE, int (*)(std::FILE*)> file{std::fopen(path.c_str(), "rbe"), std::fclose};
    std::string bytes(config::max_file_size + 1, '\0');  // One more, to notice a file that is too long.
    if (file) bytes.resize(std::fread(bytes.data(), 1, bytes.size(), file.get()));
    if (!file || std::ferror(file.get()) != 0) {
        const std::string reason = std::generic_category().message(errno);
        throw UsageError{fmt::format("cannot read the settings file {}: {}", path.string(), reason)};
    }
    return {.path = path, .bytes = std::move(bytes)};
}

Settings read_settings(const std::optional<std::filesystem::path>& file, Completeness completeness) {
    std::vector<SettingsFile> files;
    if (file) files.push_back(read_settings_file(*file));
    return parse_settings(files, process_environment(), completeness);
}

std::optional<std::filesystem::path> find_settings_file(const std::optional<std::string>& named) {
    if (named) return *named;
    if (auto path = config::path_in("SECKILL_CONFIG")) return path;

    std::error_code absent;
    if (auto path = std::filesystem::canonical(config::last_up_link(), absent); !absent) return path;
    if (std::filesystem::exists(config::system_file, absent)) return config::system_file;
    return std::nullopt;
}

void remember_settings_file(const std::filesystem::path& path) {
    const std::filesystem::path link = config::last_up_link();
    const std::filesystem::path fresh = fmt::format("{}.{}", link.string(), getpid());
    std::filesystem::create_directories(link.parent_path());
    std::filesystem::remove(fresh);
    std::filesystem::create_symlink(std::filesystem::absolute(path), fresh);
    std::filesystem::rename(fresh, link);
}

Environment process_environment() {
    Environment environment;
    for (char** entry = environ; *entry != nullptr; ++entry) {
        const std::string_view pair = *entry;
        if (const std::size_t split = pair.find('='); split != std::string_view::npos) {
            environment.emplace(pair.substr(0, split), pair.substr(split + 1));
        }
    }
    return environment;
}

}  // namespace seckill::cli

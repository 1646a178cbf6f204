// Which settings file a command reads. It never guesses between two installations.

#include <fcntl.h>
#include <fmt/format.h>
#include <pwd.h>
#include <sys/file.h>
#include <unistd.h>

#include <cstdlib>
#include <set>
#include <system_error>

#include "base/crypto.hpp"
#include "base/descriptor.hpp"
#include "base/text.hpp"
#include "settings/settings.hpp"
#include "settings/usage_error.hpp"

namespace seckill {
namespace config {
namespace {

namespace fs = std::filesystem;

constexpr std::string_view system_file = "/etc/seckill/seckill.toml";

std::optional<fs::path> path_in(const char* variable) {
    const char* value = std::getenv(variable);
    if (value == nullptr || *value == '\0') return std::nullopt;
    return value;
}

/// This folder has a symbolic link to the settings of each `up` that this user has run.
fs::path state_folder() {
    const auto home = [] {
        if (const auto path = path_in("HOME")) return *path;
        const passwd* user = getpwuid(geteuid());
        return fs::path{user != nullptr ? user->pw_dir : "/"};
    };
    const auto state = path_in("XDG_STATE_HOME");
    return (state ? *state : home() / ".local/state") / "seckill";
}

fs::path last_up_link() {
    return state_folder() / "last-up.toml";
}

/// Also true behind a folder that this user cannot enter, since the file may well be there.
bool may_exist(const fs::path& file) {
    std::error_code ignored;
    return fs::status(file, ignored).type() != fs::file_type::not_found;
}

std::optional<fs::path> file_behind(const fs::path& link) {
    std::error_code no_link;
    const fs::path file = link.parent_path() / fs::read_symlink(link, no_link);
    return !no_link && may_exist(file) ? std::optional{file} : std::nullopt;
}

/// For as long as it runs, `up` locks the file up.pid beside its settings.
bool has_a_running_up(const fs::path& settings_file) {
    const int opened = open((settings_file.parent_path() / "up.pid").c_str(), O_RDONLY | O_CLOEXEC);
    if (opened < 0) return false;
    const Descriptor lock{opened, "up.pid"};
    return flock(lock.get(), LOCK_SH | LOCK_NB) != 0 && errno == EWOULDBLOCK;
}

/// The settings of this user's last `up`, and of any earlier one that is still running.
std::set<std::string> files_of_ups() {
    std::set<std::string> files;
    if (const auto last = file_behind(last_up_link())) files.insert(*last);
    std::error_code no_folder;
    for (const auto& link : fs::directory_iterator{state_folder(), no_folder}) {
        if (const auto file = file_behind(link); file && has_a_running_up(*file)) files.insert(*file);
    }
    return files;
}

/// The servers of an `up` are its own, so a variable that names another was set for another installation.
void require_own_servers(const fs::path& file_of_up) {
    const std::vector files{read_settings_file(file_of_up)};
    const auto urls = [&](const EnvironmentVariables& environment) {
        const Settings settings = parse_settings(files, environment, Completeness::partial);
        return std::map<std::string, std::string>{{"SECKILL_REDIS_URL", settings.redis.url},
                                                  {"SECKILL_RABBITMQ_URL", settings.rabbitmq.url},
                                                  {"SECKILL_MYSQL_URL", settings.mysql.url}};
    };
    const auto own = urls({});
    for (const auto& [variable, url] : urls(process_environment())) {
        if (url == own.at(variable)) continue;
        throw UsageError{fmt::format(
            "it is unclear which settings are meant: {} is from `seckill up`, but {} names another server.\n"
            "Unset the variable, or pass --config /dev/null to go by the variables alone.",
            file_of_up.string(), variable)};
    }
}

void replace_link(const fs::path& link, const fs::path& file) {
    const fs::path fresh = fmt::format("{}.{}", link.string(), getpid());
    fs::create_directories(link.parent_path());
    fs::remove(fresh);
    fs::create_symlink(file, fresh);
    fs::rename(fresh, link);
}

}  // namespace
}  // namespace config

std::optional<std::filesystem::path> find_settings_file(const std::optional<std::string>& named) {
    if (named) return *named;
    if (auto path = config::path_in("SECKILL_CONFIG")) return path;

    auto files = config::files_of_ups();
    const bool has_system_file = config::may_exist(config::system_file);
    if (has_system_file) files.emplace(config::system_file);
    if (files.empty()) return std::nullopt;
    if (files.size() > 1) {
        throw UsageError{fmt::format(
            "it is unclear which settings are meant: {}.\n"
            "Name one with --config FILE or SECKILL_CONFIG. To forget an `up`, stop it and remove {}.",
            fmt::join(files, " or "), config::last_up_link().string())};
    }
    if (!has_system_file) config::require_own_servers(*files.begin());
    return *files.begin();
}

void remember_settings_file(const std::filesystem::path& path) {
    const auto file = std::filesystem::absolute(path);
    const auto own_name = fmt::format("up-{}.toml", to_hex(sha256(file.native())).substr(0, 16));
    config::replace_link(config::state_folder() / own_name, file);
    config::replace_link(config::last_up_link(), file);
}

}  // namespace seckill

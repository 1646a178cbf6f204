#pragma once

#include <cstdint>
#include <functional>
#include <optional>
#include <string>
#include <string_view>
#include <vector>

#include "settings/settings.hpp"
#include "settings/usage_error.hpp"

namespace CLI {
class App;
class Option;
}  // namespace CLI

namespace seckill::cli {

/// One command of the command line. It keeps CLI11, which is slow to compile, in one file.
/// A name with dashes is an option; one without is positional. A positional list also takes the
/// words after `--`, as they are. Targets must outlive the parse.
class Command {
public:
    enum class Need : std::uint8_t { optional, required };
    struct Shared;

    Command(CLI::App& app, Shared& shared) : app_{&app}, shared_{&shared} {}

    /// Every command takes `--config FILE`.
    Command add(std::string_view name, std::string_view help);

    void flag(std::string_view name, bool& target, std::string_view help);
    void option(std::string_view name, std::string& target, std::string_view help,
                Need need = Need::optional);
    void option(std::string_view name, std::optional<std::string>& target, std::string_view help);
    void option(std::string_view name, std::vector<std::string>& target, std::string_view help,
                Need need = Need::optional);
    void option(std::string_view name, std::int64_t& target, std::string_view help,
                Need need = Need::optional);

    /// What the command does once its words are read. It returns the exit status.
    void runs(std::function<int()> action);

    /// The settings of `--config`, or else those that `up` wrote, with the environment applied.
    [[nodiscard]] Settings settings(Completeness completeness = Completeness::whole) const;

    /// The value of `--config`.
    [[nodiscard]] const std::optional<std::string>& config() const;

private:
    CLI::Option* add_option(std::string_view name, std::string_view help,
                            std::function<void(const std::string&)> take);

    CLI::App* app_;
    Shared* shared_;
};

/// Reads `words` as the commands that `add_commands` declares, runs the chosen one, and reports
/// its errors. Returns the exit status.
int run_command_line(std::vector<std::string> words, const std::function<void(Command)>& add_commands);

// `up` and `drill` are in tools/, and the others here.
void add_up(Command root);
void add_serve(Command root);
void add_migrate(Command root);
void add_pair(Command root);
void add_time_zone(Command root);
void add_currency(Command root);
void add_doctor(Command root);
void add_sale(Command root);
void add_campaign(Command root);
void add_buyer(Command root);
void add_sessions(Command root);
void add_drill(Command root);
void add_audit(Command root);
void add_draw(Command root);
void add_recover(Command root);
void add_set_aside(Command root);
void add_takings(Command root);
void add_stray_payments(Command root);
void add_parked(Command root);
void add_webhook(Command root);
void add_lock(Command root);

}  // namespace seckill::cli

#include "cli/command.hpp"

#include <fmt/format.h>

#include <CLI/App.hpp>
#include <CLI/Config.hpp>
#include <CLI/Formatter.hpp>
#include <algorithm>
#include <cstdio>
#include <system_error>

#include "settings/words.hpp"

namespace seckill::cli {

struct Command::Shared {
    /// A positional list. CLI11 would split a word like `[a,b]`, so those after `--` go round it.
    struct Tail {
        const CLI::App* command;
        std::string name;
        std::vector<std::string>* target;
        Need need;
    };

    std::optional<std::string> config;
    std::vector<Tail> tails;
    std::map<const CLI::App*, std::function<int()>> actions;
};

namespace {

constexpr int exit_failed = 1;
constexpr int exit_wrong_call = 2;

void add_config_option(Command command, Command::Shared& shared) {
    command.option("--config", shared.config,
                   "The settings file; by default that of `up` or /etc/seckill/seckill.toml");
}

/// The innermost command that the words named.
const CLI::App* chosen_command(const CLI::App& root) {
    const CLI::App* command = &root;
    while (!command->get_subcommands().empty()) command = command->get_subcommands().front();
    return command;
}

std::string full_name_of(const CLI::App* command) {
    const CLI::App* parent = command->get_parent();
    return parent != nullptr ? full_name_of(parent) + " " + command->get_name() : command->get_name();
}

std::string unexpected_word_message(const CLI::App* command, const std::string& word) {
    // What follows `=` may be a secret.
    const std::string name = word.substr(0, word.find('='));
    std::vector<std::string> known;
    for (const CLI::App* child : command->get_subcommands({})) known.push_back(child->get_name());
    if (name.starts_with('-')) {
        known.clear();
        for (const CLI::Option* option : command->get_options()) {
            if (option->nonpositional()) known.push_back(option->get_name());
        }
    }
    if (known.empty()) return "too many arguments";
    return fmt::format("unknown {} {}; did you mean {}?", name.starts_with('-') ? "option" : "command", name,
                       nearest_word(name, known));
}

void parse_words(CLI::App& root, Command::Shared& shared, std::vector<std::string> words) {
    const auto dashes = std::ranges::find(words, "--");
    const auto tail = std::ranges::find_if(shared.tails, [&](const auto& candidate) {
        return std::find(words.begin(), dashes, candidate.command->get_name()) != dashes;
    });
    std::vector<std::string> verbatim;
    if (tail != shared.tails.end() && dashes != words.end()) {
        verbatim.assign(dashes + 1, words.end());
        words.erase(dashes, words.end());
    }

    std::ranges::reverse(words);  // CLI11 takes them from the back.
    root.parse(words);

    if (tail == shared.tails.end() || tail->command != chosen_command(root)) return;
    tail->target->insert(tail->target->end(), verbatim.begin(), verbatim.end());
    if (tail->need == Command::Need::required && tail->target->empty()) throw CLI::RequiredError{tail->name};
}

int run_chosen_command(CLI::App& root, Command::Shared& shared, std::vector<std::string> words) {
    try {
        parse_words(root, shared, std::move(words));
    } catch (const CLI::Success& request) {
        return root.exit(request);
    } catch (const CLI::ParseError& error) {
        const CLI::App* command = chosen_command(root);
        const auto unexpected = root.remaining(/*recurse=*/true);
        throw UsageError{fmt::format(
            "{}\nSee `{} --help`.",
            unexpected.empty() ? error.what() : unexpected_word_message(command, unexpected.front()),
            full_name_of(command))};
    }
    const auto action = shared.actions.find(chosen_command(root));
    if (action == shared.actions.end()) {
        fmt::print(stderr, "{}", root.help());
        return exit_wrong_call;
    }
    const int status = action->second();
    if (std::fflush(stdout) != 0) throw std::system_error{errno, std::generic_category(), "cannot write"};
    return status;
}

int report_error(const std::exception& error, int status) {
    std::fflush(stdout);
    std::fprintf(stderr, "seckill: %s\n", error.what());
    return status;
}

}  // namespace

Command Command::add(std::string_view name, std::string_view help) {
    CLI::App* child = app_->add_subcommand(std::string{name}, std::string{help})->group("Commands");
    Command command{*child, *shared_};
    add_config_option(command, *shared_);
    return command;
}

void Command::flag(std::string_view name, bool& target, std::string_view help) {
    app_->add_flag_callback(std::string{name}, [&target] { target = true; }, std::string{help});
}

CLI::Option* Command::add_option(std::string_view name, std::string_view help,
                                 std::function<void(const std::string&)> take) {
    const auto take_each = [take = std::move(take)](const CLI::results_t& words) {
        std::ranges::for_each(words, take);
        return true;
    };
    return app_->add_option(std::string{name}, CLI::callback_t{take_each}, std::string{help})
        ->type_name("TEXT");
}

void Command::option(std::string_view name, std::string& target, std::string_view help, Need need) {
    add_option(name, help, [&target](const std::string& word) {
        target = word;
    })->required(need == Need::required);
}

void Command::option(std::string_view name, std::optional<std::string>& target, std::string_view help) {
    add_option(name, help, [&target](const std::string& word) { target = word; });
}

void Command::option(std::string_view name, std::vector<std::string>& target, std::string_view help,
                     Need need) {
    CLI::Option* option =
        add_option(name, help, [&target](const std::string& word) { target.push_back(word); });
    option->expected(-1)->allow_extra_args();
    if (option->nonpositional()) {
        option->required(need == Need::required)->allow_extra_args(false)->take_all();
    } else {
        shared_->tails.push_back(
            {.command = app_, .name = std::string{name}, .target = &target, .need = need});
    }
}

void Command::option(std::string_view name, std::int64_t& target, std::string_view help, Need need) {
    const auto take = [&target, label = std::string{name}](const std::string& word) {
        const auto number = parse_whole_number(word);
        if (!number)
            throw CLI::ValidationError{fmt::format("{} must be a whole number, not \"{}\"", label, word)};
        target = *number;
    };
    add_option(name, help, take)->type_name("NUMBER")->required(need == Need::required);
}

void Command::runs(std::function<int()> action) {
    shared_->actions[app_] = std::move(action);
}

Settings Command::settings(Completeness completeness) const {
    return read_settings(find_settings_file(shared_->config), completeness);
}

const std::optional<std::string>& Command::config() const {
    return shared_->config;
}

int run_command_line(std::vector<std::string> words, const std::function<void(Command)>& add_commands) {
    CLI::App app{"Sells a small stock to a huge crowd. Start with `seckill up --demo`.", "seckill"};
    Command::Shared shared;
    try {
        app.require_subcommand(0, 1);
        app.get_formatter()->label("SUBCOMMAND", "COMMAND");
        app.set_version_flag("--version", "seckill " SECKILL_VERSION);
        const Command root{app, shared};
        add_config_option(root, shared);
        add_commands(root);
        return run_chosen_command(app, shared, std::move(words));
    } catch (const UsageError& error) {
        return report_error(error, exit_wrong_call);
    } catch (const std::invalid_argument& error) {
        return report_error(error, exit_wrong_call);
    } catch (const std::system_error& error) {
        // A reader like head(1) has seen enough.
        const bool reader_left = error.code() == std::errc::broken_pipe && std::ferror(stdout) != 0;
        return reader_left ? exit_failed : report_error(error, exit_failed);
    } catch (const std::exception& error) {
        return report_error(error, exit_failed);
    }
}

}  // namespace seckill::cli

#include <memory>

#include <fmt/core.h>

#include "api/views.hpp"
#include "base/text.hpp"
#include "cli/command.hpp"
#include "cli/connections.hpp"
#include "cli/output.hpp"
#include "journal/installation.hpp"
#include "keeper/campaign_terms.hpp"
#include "model/change.hpp"
#include "sales/call_off.hpp"
#include "settings/words.hpp"

namespace seckill::cli {
namespace {

struct CampaignWords {
    std::string name;
    std::optional<std::string> capacity;
    std::optional<std::string> max_units;
    std::optional<std::string> reason;
    bool is_meant = false;
    bool json = false;
};

int show_campaign(Stores& stores, const CampaignWords& words) {
    const auto view = sales::view_campaign(stores, sales::read_campaign_name(words.name));
    const auto& options = stores.mysql.options();
    if (words.json) {
        print_json(api::to_json(view, options.zone));
        return 0;
    }
    fmt::print("campaign  {}\n", printable(view.name, 1024));
    if (view.terms.capacity) fmt::print("capacity  {}\n", *view.terms.capacity);
    fmt::print("a buyer   {}\n",
               view.terms.max_units ? fmt::format("{} units", *view.terms.max_units) : "one order");
    fmt::print("stock     {}\ntakings   {}\n", view.stock, options.currency.format(view.takings.net_value()));
    for (const auto& each : view.sales)
        fmt::print("sale      {}  {}  {} left  {}\n", each.sale.id, name(each.standing.state),
                   each.standing.stock, printable(each.sale.terms.title, 60));
    return 0;
}

int set_terms(const Settings& settings, const CampaignWords& words) {
    if (!words.capacity && !words.max_units) throw UsageError{"give --capacity, --max-units or both"};
    Input fields{{}};
    for (const auto& [field, flag, word] : {std::tuple{"capacity", "--capacity", words.capacity},
                                            std::tuple{"maxUnits", "--max-units", words.max_units}}) {
        if (!word) continue;
        // An empty word is a script's variable that was never set, and must not remove a limit.
        const auto units = parse_whole_number(*word);
        if (!units && *word != "none")
            throw UsageError{fmt::format("{} must be a whole number, or none", flag)};
        fields.set(field, units ? boost::json::value(*units) : boost::json::value{});
    }
    const auto edit = sales::read_campaign_edit(fields);
    ReadyStores stores{settings};
    granted(keeper::set_campaign_terms(stores, sales::read_campaign_name(words.name), edit, by_command_line));
    return show_campaign(stores, words);
}

int pause_campaign(const Settings& settings, const CampaignWords& words) {
    auto options = store_options(settings);
    options.mysql.timeout = std::chrono::seconds{1};
    Stores stores{options};
    refuse_foreign_stores(stores);
    const auto campaign = sales::read_campaign_name(words.name);
    if (granted(sales::pause_campaign(stores, campaign, by_command_line)))
        return show_campaign(stores, words);
    fmt::print(stderr,
               "seckill: the campaign is paused; MySQL did not answer, and will learn of that later\n");
    if (words.json) print_json(boost::json::object{{"name", campaign}});
    return 0;
}

int resume_campaign(const Settings& settings, const CampaignWords& words) {
    ReadyStores stores{settings};
    granted(sales::resume_campaign(stores, sales::read_campaign_name(words.name), by_command_line));
    return show_campaign(stores, words);
}

int call_campaign_off(const Settings& settings, const CampaignWords& words) {
    if (!words.is_meant)
        throw UsageError{"calling a campaign off cannot be undone; add --yes if you mean it"};
    ReadyStores stores{settings};
    granted(sales::call_off_campaign(stores, sales::read_campaign_name(words.name), read_reason(words.reason),
                                     by_command_line));
    return show_campaign(stores, words);
}

}  // namespace

void add_campaign(Command root) {
    auto group =
        root.add("campaign", "Give a campaign a capacity and a limit, and steer all its sales at once");
    const auto words = std::make_shared<CampaignWords>();
    const auto add = [&](std::string_view name, std::string_view help,
                         int (*action)(const Settings&, const CampaignWords&)) {
        auto command = group.add(name, help);
        command.option("NAME", words->name, "The campaign", Command::Need::required);
        command.flag("--json", words->json, "Print JSON");
        command.runs([command, words, action] { return action(command.settings(), *words); });
        return command;
    };

    add("show", "Show its terms, stock, takings and sales",
        [](const Settings& settings, const CampaignWords& given) {
            ReadyStores stores{settings};
            granted(sales::find_campaign(stores.mysql, sales::read_campaign_name(given.name)));
            return show_campaign(stores, given);
        });
    auto set = add("set", "Set its terms, also before it has a sale; one that is left out stays as it is",
                   set_terms);
    set.option("--capacity", words->capacity, "The most units over all its sales, or none");
    set.option("--max-units", words->max_units,
               "The most units of one buyer, in one order a sale; none: one order in all");
    add("pause", "Stop all its sales", pause_campaign);
    add("resume", "Let all its sales sell again", resume_campaign);
    auto call_off = add("call-off", "End all its sales for good, as `sale call-off` does", call_campaign_off);
    call_off.option("--reason", words->reason, "Why, for the sales' log of actions");
    call_off.flag("--yes", words->is_meant, "Do it, although it cannot be undone");
}

}  // namespace seckill::cli

#include <memory>

#include <fmt/core.h>

#include "api/views.hpp"
#include "base/text.hpp"
#include "buyers/ban.hpp"
#include "cli/command.hpp"
#include "cli/connections.hpp"
#include "cli/output.hpp"

namespace seckill::cli {
namespace {

struct BuyerWords {
    std::string subject;
    std::optional<std::string> reason;
    bool is_meant = false;
    bool json = false;
};

void print_ban(const login::Ban& ban, const Zone& zone) {
    fmt::print("banned  {} by {}{}\n", zone.format(ban.time), printable(ban.actor),
               ban.reason ? ": " + printable(*ban.reason, 4096) : "");
}

void show_buyer(Stores& stores, const Buyer& buyer, const BuyerWords& words) {
    const auto dossier = buyers::look_up(stores, buyer);
    const auto& zone = stores.mysql.options().zone;
    if (words.json) return print_json(api::to_json(dossier, zone));
    fmt::print("buyer   {}, user id {}\n", printable(words.subject, 1024), buyer.id);
    if (dossier.ban) print_ban(*dossier.ban, zone);
    for (const auto& order : dossier.orders)
        fmt::print("order   {} in sale {}: {} x{}, {}\n", order.id, order.sale, name(order.state),
                   order.quantity, zone.format(order.create_time));
    for (const auto& [sale, placed] : dossier.entries)
        fmt::print("entry   {} in sale {}: {} x{}{}{}\n", to_string(placed.entry.ticket), sale,
                   placed.state(), placed.entry.quantity,
                   placed.entry.rank > 0 ? fmt::format(", rank {}", placed.entry.rank) : "",
                   placed.place > 0 ? fmt::format(", place {}", placed.place) : "");
}

void ban_buyer(Stores& stores, const Buyer& buyer, const BuyerWords& words) {
    const auto ban = granted(buyers::ban(stores, buyer, read_reason(words.reason), by_command_line));
    if (words.json) return print_json(api::to_json(ban, stores.mysql.options().zone));
    print_ban(ban, stores.mysql.options().zone);
}

void lift_ban(Stores& stores, const Buyer& buyer, const BuyerWords& words) {
    const bool lifted = login::lift_ban(stores, buyer.id, by_command_line);
    if (words.json) return print_json(boost::json::object{{"lifted", lifted}});
    fmt::print("{}\n", lifted ? "The ban is lifted." : "The buyer was not banned.");
}

void erase_buyer(Stores& stores, const Buyer& buyer, const BuyerWords& words) {
    if (!words.is_meant) throw UsageError{"erasing a buyer cannot be undone; add --yes if you mean it"};
    const auto erasure = granted(buyers::erase(stores, buyer, by_command_line));
    if (words.json) return print_json(api::to_json(erasure));
    fmt::print("Erased from orders: {}, entries: {}, logins: {}.\n", erasure.orders, erasure.entries,
               erasure.logins);
}

}  // namespace

void add_buyer(Command root) {
    auto group = root.add("buyer", "Look a buyer up, ban them or erase them");
    const auto words = std::make_shared<BuyerWords>();
    const auto add = [&](std::string_view name, std::string_view help,
                         void (*action)(Stores&, const Buyer&, const BuyerWords&)) {
        auto command = group.add(name, help);
        command.option("SUBJECT", words->subject, "The buyer's number, or the shop's own name for them",
                       Command::Need::required);
        command.flag("--json", words->json, "Print JSON");
        command.runs([command, words, action] {
            const auto buyer = read_subject(words->subject);
            ReadyStores stores{command.settings()};
            action(stores, buyer, *words);
            return 0;
        });
        return command;
    };

    add("show", "Show all their orders and entries, and their ban", show_buyer);
    add("ban", "Keep them out of every sale and line; their orders stay", ban_buyer)
        .option("--reason", words->reason, "Why");
    add("unban", "Lift their ban", lift_ban);
    add("erase", "Remove who they were from every store, and keep the orders", erase_buyer)
        .flag("--yes", words->is_meant, "Do it, although it cannot be undone");
}

}  // namespace seckill::cli

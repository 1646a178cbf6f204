#include <memory>

#include <fmt/core.h>

#include "api/money.hpp"
#include "api/views.hpp"
#include "base/text.hpp"
#include "cli/command.hpp"
#include "cli/connections.hpp"
#include "cli/output.hpp"

namespace seckill::cli {
namespace {

struct StrayWords {
    std::string state = "due";
    std::string payment_id;
    bool json = false;
};

void print_stray_payment(const orders::StrayPayment& payment, const MySqlOptions& options) {
    fmt::print("{}  {}  {} for order {}: {}{}\n", options.zone.format(payment.time),
               printable(payment.id, 512),
               payment.amount ? options.currency.format(*payment.amount) : "an unknown amount", payment.order,
               payment.cause, payment.return_time ? ", returned" : "");
}

int print_stray_payments(const Settings& settings, const StrayWords& words) {
    constexpr std::size_t page_size = 1000;
    const auto state = api::read_stray_state(Input{boost::json::object{{"state", words.state}}});
    ReadyStores stores{settings};
    boost::json::array list;
    for (std::optional<std::string> after;;) {
        const auto page = orders::list_stray_payments(stores.mysql, state, after, page_size);
        for (const auto& payment : page) {
            if (words.json) list.push_back(api::to_json(payment, stores.mysql.options().zone));
            if (!words.json) print_stray_payment(payment, stores.mysql.options());
        }
        if (page.size() < page_size) break;
        after = orders::cursor_of(page.back());
    }
    if (words.json) print_json(list);
    return 0;
}

int mark_returned(const Settings& settings, const StrayWords& words) {
    ReadyStores stores{settings};
    const auto payment =
        granted(orders::return_stray_payment(stores, words.payment_id, by_command_line)).payment;
    if (words.json) print_json(api::to_json(payment, stores.mysql.options().zone));
    if (!words.json) print_stray_payment(payment, stores.mysql.options());
    return 0;
}

}  // namespace

void add_stray_payments(Command root) {
    auto group = root.add("stray-payments", "Payments that have no order, and must be given back");
    const auto words = std::make_shared<StrayWords>();

    auto list = group.add("list", "Show them, oldest first");
    list.option("--state", words->state, "due (the default) or returned");
    list.flag("--json", words->json, "Print JSON");
    list.runs([list, words] { return print_stray_payments(list.settings(), *words); });

    auto returned = group.add("returned", "Record that the shop has given one back");
    returned.option("PAYMENT_ID", words->payment_id, "Its paymentId", Command::Need::required);
    returned.flag("--json", words->json, "Print JSON");
    returned.runs([returned, words] { return mark_returned(returned.settings(), *words); });
}

}  // namespace seckill::cli

#include <map>
#include <memory>

#include <fmt/core.h>
#include <boost/json/serialize.hpp>

#include "api/csv.hpp"
#include "api/sale_filter.hpp"
#include "api/views.hpp"
#include "base/text.hpp"
#include "cli/command.hpp"
#include "cli/connections.hpp"
#include "cli/output.hpp"
#include "cli/sale_flags.hpp"
#include "cli/sale_import.hpp"
#include "journal/installation.hpp"
#include "keeper/rebuild.hpp"
#include "line/on_behalf.hpp"
#include "sales/call_off.hpp"
#include "sales/create.hpp"
#include "sales/restock.hpp"
#include "sales/terms_input.hpp"
#include "settings/words.hpp"
#include "store/mysql/sale_rows.hpp"
#include "store/mysql/schema.hpp"

namespace seckill::cli {
namespace {

/// One call of a `sale` command.
struct SaleCall {
    Stores& stores;
    const Zone& zone;
    SaleId sale{};
    bool json = false;
};

enum class Target : std::uint8_t { none, one_sale, one_sale_without_mysql };

void runs_on_sales(Command command, Target target, std::function<int(const SaleCall&)> action) {
    struct Words {
        std::string sale;
        bool json = false;
    };
    const auto words = std::make_shared<Words>();
    if (target != Target::none)
        command.option("VOUCHER_ID", words->sale, "The sale", Command::Need::required);
    command.flag("--json", words->json, "Print JSON");
    command.runs([command, target, words, action = std::move(action)] {
        const auto sale = target != Target::none ? parse_sale_id(words->sale) : SaleId{};
        auto options = store_options(command.settings());
        if (target == Target::one_sale_without_mysql) options.mysql.timeout = std::chrono::seconds{1};
        Stores stores{options};
        if (target != Target::one_sale_without_mysql) require_current_schema(stores.mysql.connection());
        refuse_foreign_stores(stores);
        return action({stores, stores.mysql.options().zone, sale, words->json});
    });
}

int show_sale(const SaleCall& call) {
    const auto view = granted(sales::describe_sale(call.stores, call.sale));
    if (call.json) {
        print_json(api::to_json(view, call.zone));
        return 0;
    }
    const auto& [terms, stock, own_stock, state, now, waiting] = view.standing;
    fmt::print("sale     {}\ntitle    {}\n", call.sale, printable(view.sale.terms.title, 1024));
    fmt::print("state    {}{}\n", name(state),
               view.loaded || view.sale.retired ? "" : " (not loaded in Redis)");
    fmt::print("window   {} to {}\n", call.zone.format(terms.begin), call.zone.format(terms.end));
    fmt::print("price    {}{}\n", call.stores.mysql.options().currency.format(view.sale.terms.pay_value),
               terms.pay_within ? fmt::format(", to be paid within {} s", terms.pay_within->count()) : "");
    fmt::print("stock    {} of {}\n", stock, view.sale.total);
    static const Terms plain;
    const auto shown = api::to_json(view, call.zone);
    for (const auto& field : sale_fields()) {
        if ((field.is_rule || field.is_name) && field.differs(terms, plain))
            fmt::print("rule     {} = {}\n", field.name,
                       printable(boost::json::serialize(shown.at(field.name)), 1024));
    }
    if (terms.capacity) fmt::print("rule     capacity = {}, of its campaign\n", *terms.capacity);
    if (terms.max_units) fmt::print("rule     maxUnits = {}, of its campaign\n", *terms.max_units);
    if (waiting) fmt::print("waiting  {}\n", *waiting);
    std::string orders;
    for (const auto& [order_state, count] : view.orders) {
        if (count > 0) orders += fmt::format("{}{} {}", orders.empty() ? "" : ", ", count, name(order_state));
    }
    fmt::print("orders   {}\n", orders.empty() ? "none" : orders);
    return 0;
}

int print_sales(const SaleCall& call, const Input& query) {
    const auto filter = api::read_sale_filter(query);
    const auto wanted_state = api::read_sale_state(query);
    constexpr std::string_view line = "{:>8}  {:<14}  {:>10}  {:>10}  {:<25}  {}\n";
    if (!call.json) fmt::print(line, "SALE", "STATE", "STOCK", "TOTAL", "BEGINS", "TITLE");
    boost::json::array list;
    for (auto page = sales::search_sales(call.stores, filter, wanted_state, {}, 1000); !page.empty();
         page = sales::search_sales(call.stores, filter, wanted_state, page.back().sale.id, 1000)) {
        for (const auto& view : page) {
            if (call.json) list.push_back(api::to_json(view, call.zone));
            if (!call.json)
                fmt::print(line, view.sale.id, name(view.standing.state), view.standing.stock,
                           view.sale.total, call.zone.format(view.standing.terms.begin),
                           printable(view.sale.terms.title, 60));
        }
    }
    if (call.json) print_json(list);
    return 0;
}

int create_sale(SaleCall call, const Input& fields) {
    const auto voucher =
        sales::read_voucher(fields, /*for_sale=*/true, call.zone, call.stores.mysql.options().currency);
    for (const auto& warning : fields.warnings()) fmt::print(stderr, "seckill: {}\n", warning);
    call.sale = granted(sales::create_voucher(call.stores, voucher));
    if (call.json) return show_sale(call);
    // Scripts read the id from standard output, so what was understood goes beside it.
    const auto& terms = voucher.terms;
    fmt::print(stderr, "seckill: sale {} sells at {} from {} to {}{}\n", call.sale,
               call.stores.mysql.options().currency.format(terms.pay_value), call.zone.format(terms.begin),
               call.zone.format(terms.end),
               terms.draw_time ? ", with its draw at " + call.zone.format(*terms.draw_time) : "");
    fmt::print("{}\n", call.sale);
    return 0;
}

int edit_sale(const SaleCall& call, const Edit& edit) {
    granted(sales::edit_sale(call.stores, call.sale, edit, by_command_line));
    return show_sale(call);
}

int repair_sale(const SaleCall& call, keeper::RebuildOrder order) {
    order.sale = call.sale;
    const auto repair = granted(keeper::repair(call.stores, order, by_command_line));
    if (call.json) {
        print_json(api::to_json(repair));
    } else {
        for (const auto buyer : repair.given_up) fmt::print("user {} won, and has no order\n", buyer);
        print_audit(repair.audit);
    }
    return repair.audit.balanced() ? 0 : 1;
}

void add_repair(Command command) {
    const auto stock = std::make_shared<std::optional<std::string>>();
    command.option("--stock", *stock, "Also change the total, so that this many units are in no order");
    runs_on_sales(command, Target::one_sale, [stock](const SaleCall& call) {
        const auto units = *stock ? parse_whole_number(**stock) : std::nullopt;
        if (*stock && (units.value_or(-1) < 0 || units > max_total))
            throw UsageError{fmt::format("--stock must be a whole number from 0 to {}", max_total)};
        return repair_sale(call, {.stock = units});
    });
}

int pause_sale(const SaleCall& call) {
    if (granted(sales::pause(call.stores, call.sale, by_command_line))) return show_sale(call);
    fmt::print(stderr, "seckill: MySQL did not answer, and will learn of the pause later\n");
    if (call.json) print_json({{"id", number(call.sale)}, {"state", "paused"}});
    if (!call.json) fmt::print("sale     {}\nstate    paused\n", call.sale);
    return 0;
}

int delete_sale(const SaleCall& call) {
    granted(sales::delete_sale(call.stores, call.sale, by_command_line));
    if (call.json) print_json(number(call.sale));
    return 0;
}

int print_actions(const SaleCall& call) {
    const auto actions = sales::list_actions(call.stores.mysql, call.sale, {}, 10'000);
    if (call.json) print_json(api::to_json_list(actions, call.zone));
    for (const auto& action : call.json ? decltype(actions){} : actions) {
        fmt::print("{}  {:<8} by {}: {}\n", call.zone.format(action.time), action.verb,
                   printable(action.actor), printable(boost::json::serialize(action.changes), 8192));
    }
    return 0;
}

void add_list(Command command) {
    const auto words = std::make_shared<std::map<std::string_view, std::optional<std::string>>>();
    command.option("--search", (*words)["q"], "Only those with this in their title, or with this id");
    command.option("--state", (*words)["state"], "Only those in this state, such as open");
    command.option("--campaign", (*words)["campaign"], "Only those of this campaign");
    command.option("--sku", (*words)["sku"], "Only those with this sku");
    runs_on_sales(command, Target::none, [words](const SaleCall& call) {
        Input query{{}};
        for (const auto& [field, word] : *words) {
            if (word) query.set(field, boost::json::string{*word});
        }
        return print_sales(call, query);
    });
}

void add_call_off(Command command) {
    const auto reason = std::make_shared<std::optional<std::string>>();
    const auto is_meant = std::make_shared<bool>();
    command.option("--reason", *reason, "Why, for the sale's log of actions");
    command.flag("--yes", *is_meant, "Do it, although it cannot be undone");
    runs_on_sales(command, Target::one_sale, [reason, is_meant](const SaleCall& call) {
        if (!*is_meant) throw UsageError{"calling a sale off cannot be undone; add --yes if you mean it"};
        granted(sales::call_off(call.stores, call.sale, read_reason(*reason), by_command_line));
        return show_sale(call);
    });
}

void add_restock(Command command) {
    const auto delta = std::make_shared<std::int64_t>();
    runs_on_sales(command, Target::one_sale, [delta](const SaleCall& call) {
        granted(sales::restock(call.stores, call.sale, *delta, by_command_line));
        return show_sale(call);
    });
    command.option("DELTA,--delta", *delta, "Units to add, or with a minus to withdraw",
                   Command::Need::required);
}

void add_remove_entry(Command command) {
    const auto ticket = std::make_shared<std::string>();
    runs_on_sales(command, Target::one_sale, [ticket](const SaleCall& call) {
        const auto placed =
            granted(line::remove_entry(call.stores, call.sale, read_ticket(*ticket), by_command_line));
        if (call.json) print_json(api::to_json_with_buyer(placed));
        if (!call.json) fmt::print("entry {} has {}\n", *ticket, placed.state());
        return 0;
    });
    command.option("TICKET", *ticket, "The entry's ticket", Command::Need::required);
}

void add_export(Command command) {
    const auto word = std::make_shared<std::string>();
    command.option("VOUCHER_ID", *word, "The sale", Command::Need::required);
    command.runs([command, word] {
        const auto sale = parse_sale_id(*word);
        ReadyStores stores{command.settings()};
        if (!find_sale(stores.mysql, sale)) granted<void>(deny(Denial::no_such_sale));
        api::CsvExport csv{{.sale = sale}, stores.mysql.options().zone};
        for (auto text = api::CsvExport::header(); !text.empty(); text = csv.next_rows(stores.mysql))
            print_exactly(text);
        return 0;
    });
}

}  // namespace

void add_sale(Command root) {
    auto sale = root.add("sale", "Create, inspect and steer sales");

    const auto create = sale.add("create", "Create a sale and print its id");
    runs_on_sales(create, Target::none,
                  [input = std::make_shared<SaleFlags>(create, SaleFlags::Purpose::create)](
                      const SaleCall& call) { return create_sale(call, input->fields(call.zone)); });
    add_sale_import(sale);
    add_list(sale.add("list", "List the sales, newest first"));
    runs_on_sales(sale.add("show", "Show a sale and count its orders"), Target::one_sale, show_sale);
    const auto edit = sale.add("edit", "Change its texts, window, price or rules");
    runs_on_sales(
        edit, Target::one_sale,
        [input = std::make_shared<SaleFlags>(edit, SaleFlags::Purpose::edit)](const SaleCall& call) {
            return edit_sale(call, sales::read_edit(input->fields(call.zone), call.zone));
        });
    runs_on_sales(sale.add("pause", "Stop selling"), Target::one_sale_without_mysql, pause_sale);
    runs_on_sales(sale.add("resume", "Sell again"), Target::one_sale,
                  [](const SaleCall& call) { return edit_sale(call, pause_edit(false)); });
    add_restock(sale.add("restock", "Add or withdraw units"));
    add_call_off(
        sale.add("call-off", "End it for good: cancel its unpaid orders, and mark the paid ones for refund"));
    add_remove_entry(sale.add("remove-entry", "Take an entry out of its line"));
    add_repair(sale.add("repair", "Rebuild the sale in Redis from MySQL, then audit it"));
    runs_on_sales(
        sale.add("settle", "Give up the wins that hmdp took and never stored, and sell their units"),
        Target::one_sale, [](const SaleCall& call) { return repair_sale(call, {.settle = true}); });
    runs_on_sales(sale.add("delete", "Remove a sale that never had an order or an entry"), Target::one_sale,
                  delete_sale);
    runs_on_sales(sale.add("actions", "Show who did what to a sale, newest first"), Target::one_sale,
                  print_actions);
    add_export(sale.add("export", "Print the orders as CSV"));
}

}  // namespace seckill::cli

#include <memory>

#include <fmt/core.h>

#include "api/csv.hpp"
#include "api/sale_input.hpp"
#include "api/views.hpp"
#include "base/text.hpp"
#include "cli/command.hpp"
#include "cli/connections.hpp"
#include "cli/output.hpp"
#include "cli/sale_flags.hpp"
#include "cli/words.hpp"
#include "reconcile/rebuild.hpp"
#include "sales/restock.hpp"
#include "store/mysql/sale_rows.hpp"

namespace seckill::cli {
namespace {

/// One call of a `sale` command.
struct SaleCall {
    Stores& stores;
    const Zone& zone;
    SaleId sale{};
    bool json = false;
};

enum class Target : std::uint8_t { none, one_sale };

void runs_on_sales(Command command, Target target, std::function<int(const SaleCall&)> action) {
    struct Words {
        std::string sale;
        bool json = false;
    };
    const auto words = std::make_shared<Words>();
    if (target == Target::one_sale)
        command.option("VOUCHER_ID", words->sale, "The sale", Command::Need::required);
    command.flag("--json", words->json, "Print JSON");
    command.runs([command, target, words, action = std::move(action)] {
        const auto sale = target == Target::one_sale ? parse_sale_id(words->sale) : SaleId{};
        ReadyStores stores{command.settings()};
        return action({stores, stores.mysql.options().zone, sale, words->json});
    });
}

int show_sale(const SaleCall& call) {
    const auto view = granted(sales::describe_sale(call.stores, call.sale));
    if (call.json) {
        print_json(api::to_json(view, call.zone));
        return 0;
    }
    const auto& [terms, stock, state, now] = view.standing;
    fmt::print("sale     {}\ntitle    {}\n", call.sale, printable(view.sale.terms.title, 1024));
    fmt::print("state    {}{}\n", name(state),
               view.loaded || view.sale.retired ? "" : " (not loaded in Redis)");
    fmt::print("window   {} to {}\n", call.zone.format(terms.begin), call.zone.format(terms.end));
    fmt::print("price    {} fen{}\n", view.sale.terms.pay_value,
               terms.pay_within ? fmt::format(", to be paid within {} s", terms.pay_within->count()) : "");
    fmt::print("stock    {} of {}\n", stock, view.sale.total);
    std::string orders;
    for (const auto& [order_state, count] : view.orders) {
        if (count > 0) orders += fmt::format("{}{} {}", orders.empty() ? "" : ", ", count, name(order_state));
    }
    fmt::print("orders   {}\n", orders.empty() ? "none" : orders);
    return 0;
}

int print_sales(const SaleCall& call) {
    constexpr std::string_view line = "{:>8}  {:<11}  {:>10}  {:>10}  {:<25}  {}\n";
    if (!call.json) fmt::print(line, "SALE", "STATE", "STOCK", "TOTAL", "BEGINS", "TITLE");
    boost::json::array list;
    for (auto page = list_sales(call.stores.mysql, {}, 1000); !page.empty();
         page = list_sales(call.stores.mysql, page.back().id, 1000)) {
        for (const auto& view : sales::view_sales(call.stores, page)) {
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

int create_sale(SaleCall call, const api::Input& fields) {
    call.sale =
        granted(sales::create_voucher(call.stores, api::read_voucher(fields, /*for_sale=*/true, call.zone)));
    if (call.json) return show_sale(call);
    fmt::print("{}\n", call.sale);
    return 0;
}

int edit_sale(const SaleCall& call, const Edit& edit) {
    granted(sales::edit_sale(call.stores, call.sale, edit));
    return show_sale(call);
}

int repair_sale(const SaleCall& call) {
    const auto audit = granted(reconcile::repair(call.stores, call.sale));
    if (call.json) {
        print_json(api::to_json(audit));
    } else {
        print_audit(audit);
    }
    return audit.balanced() ? 0 : 1;
}

void add_restock(Command command) {
    const auto delta = std::make_shared<std::int64_t>();
    runs_on_sales(command, Target::one_sale, [delta](const SaleCall& call) {
        granted(sales::restock(call.stores, call.sale, *delta, "command line"));
        return show_sale(call);
    });
    command.option("DELTA,--delta", *delta, "Units to add, or with a minus to withdraw",
                   Command::Need::required);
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
    runs_on_sales(sale.add("list", "List the sales, newest first"), Target::none, print_sales);
    runs_on_sales(sale.add("show", "Show a sale and count its orders"), Target::one_sale, show_sale);
    const auto edit = sale.add("edit", "Change the texts or the window");
    runs_on_sales(
        edit, Target::one_sale,
        [input = std::make_shared<SaleFlags>(edit, SaleFlags::Purpose::edit)](const SaleCall& call) {
            return edit_sale(call, api::read_edit(input->fields(call.zone), call.zone));
        });
    runs_on_sales(sale.add("pause", "Stop selling"), Target::one_sale,
                  [](const SaleCall& call) { return edit_sale(call, pause_edit(true)); });
    runs_on_sales(sale.add("resume", "Sell again"), Target::one_sale,
                  [](const SaleCall& call) { return edit_sale(call, pause_edit(false)); });
    add_restock(sale.add("restock", "Add or withdraw units"));
    runs_on_sales(sale.add("repair", "Rebuild the sale in Redis from MySQL, then audit it"), Target::one_sale,
                  repair_sale);
    add_export(sale.add("export", "Print the orders as CSV"));
}

}  // namespace seckill::cli

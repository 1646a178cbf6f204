#include "api/routes/import.hpp"

#include "api/envelope.hpp"
#include "api/sale_import.hpp"

namespace seckill::api {
namespace {

http::Response reply_to_bad_sheet(const sales::BadSheet& bad) {
    boost::json::array problems;
    for (const auto& [row, column, cause] : bad.first_problems()) {
        boost::json::object problem{{"cause", cause}};
        if (row > 0) problem["row"] = row;
        if (!column.empty()) problem["column"] = column;
        problems.push_back(std::move(problem));
    }
    return failure(400, "invalid", bad.what(), {{"field", "body"}, {"problems", std::move(problems)}});
}

}  // namespace

Reply import_sheet(const Call& call, Stores& stores) {
    const auto& query = call.query();
    // `?dryRun` without a value must not create sales.
    if (query.mentions("dryRun") && !query.boolean("dryRun").has_value())
        throw Invalid{"dryRun", "must be true or false"};
    const ImportOrder order{.sheet = {.encoding = query.text("encoding", 64).value_or("UTF-8"),
                                      .dates = parse_date_order(query.text("dates", 64))},
                            .dry_run = query.boolean("dryRun").value_or(false),
                            .actor = call.actor};
    try {
        const auto content = import_sales(stores, call.request.body, order);
        if (!order.dry_run) ++call.context.shared.edits;
        auto response = success(import_to_json(content, order.dry_run, call.zone()));
        add_warnings(response, content.warnings);
        return response;
    } catch (const sales::BadSheet& bad) {
        return reply_to_bad_sheet(bad);
    }
}

}  // namespace seckill::api

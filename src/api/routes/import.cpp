#include "api/routes/import.hpp"

#include <algorithm>

#include "api/envelope.hpp"
#include "api/views.hpp"
#include "api/words.hpp"

namespace seckill::api {
namespace {

static_assert(sales::most_sheet_bytes == http::max_large_body_bytes,
              "The route takes what the command takes.");

boost::json::object outline_json(const sales::SheetOutline& outline, const Stores& stores) {
    boost::json::array worksheets;
    for (const auto& [name, is_hidden] : outline.worksheets)
        worksheets.push_back(boost::json::object{{"name", name}, {"hidden", is_hidden}});
    boost::json::array columns;
    for (const auto& [name, sample, known_as] : outline.columns) {
        boost::json::object column{{"name", name}, {"sample", sample}};
        if (!known_as.empty()) column["knownAs"] = known_as;
        columns.push_back(std::move(column));
    }
    return {{"worksheets", std::move(worksheets)},
            {"columns", std::move(columns)},
            {"timeZone", stores.installation.get()->conventions.time_zone}};
}

http::Response reply_to_bad_sheet(const sales::BadSheet& bad, boost::json::object sheet) {
    boost::json::array problems;
    for (const auto& [row, column, cause, readings] : bad.first_problems()) {
        boost::json::object problem{{"cause", cause.text}, {"words", words_json(cause)}};
        if (row > 0) problem["row"] = row;
        if (!column.empty()) problem["column"] = column;
        if (!readings.empty()) {
            auto& list = problem["readings"].emplace_array();
            for (const auto& [encoding, title] : readings)
                list.push_back(boost::json::object{{"encoding", encoding}, {"title", title}});
        }
        problems.push_back(std::move(problem));
    }
    problems.front().as_object()["sheet"] = std::move(sheet);
    return failure(400, "invalid", bad.what(), {{"field", "body"}, {"problems", std::move(problems)}});
}

template <typename T>
boost::json::value imported_value(const T& value, const Zone& zone) {
    if constexpr (requires { value.has_value(); }) {
        return value ? imported_value(*value, zone) : boost::json::value{};
    } else if constexpr (std::same_as<T, Instant>) {
        return boost::json::value(zone.format(value));
    } else if constexpr (std::same_as<T, std::chrono::seconds>) {
        return value.count();
    } else {
        return boost::json::value(value);
    }
}

}  // namespace

boost::json::object import_to_json(const sales::SheetContent& content, bool dry_run, const Zone& zone) {
    boost::json::array list;
    for (const auto& [row, voucher, existing, created] : content.sales) {
        boost::json::object sale{{"row", row}, {"result", existing ? "exists" : created ? "created" : "new"}};
        if (existing || created) sale["id"] = number(existing ? existing->id : *created);
        sale["stock"] = voucher.stock.value();
        for (const auto* field : content.fields) {
            auto value =
                field->visit([&](const auto& each) { return imported_value(each, zone); }, voucher.terms);
            if (!value.is_null()) sale[field->name] = std::move(value);
        }
        if (const auto shop = voucher.terms.shop; sale.contains("shopId") && javascript_rounds(shop.value()))
            sale["shopIdText"] = std::to_string(*shop);
        list.push_back(std::move(sale));
    }
    const auto existing =
        std::ranges::count_if(content.sales, [](const auto& each) { return each.existing.has_value(); });
    const bool is_workbook = content.encoding.empty();
    return {{"dryRun", dry_run},
            {is_workbook ? "worksheet" : "encoding", is_workbook ? content.worksheet : content.encoding},
            {"sampleTitle", content.sample_title()},
            {"new", std::ssize(content.sales) - existing},
            {"existing", existing},
            {"sales", std::move(list)}};
}

Reply import_sheet(const Call& call, Stores& stores) {
    call.done_with_body();  // It is no JSON, and too large to be tried as such on the event loop.
    const auto& query = call.query();
    // `?dryRun` without a value must not create sales.
    if (query.mentions("dryRun") && !query.boolean("dryRun").has_value())
        throw Invalid{"dryRun", "must be true or false"};
    const sales::ImportOrder order{.sheet = {.encoding = query.text("encoding", 64).value_or("UTF-8"),
                                             .worksheet = query.text("worksheet", 255),
                                             .dates = sales::parse_date_order(query.text("dates", 64)),
                                             .columns = call.query_values("column"),
                                             .values = call.query_values("set"),
                                             .fill_down = call.query_values("fillDown"),
                                             .skip_without = call.query_values("skipWithout")},
                                   .dry_run = query.boolean("dryRun").value_or(false),
                                   .actor = call.actor};
    sales::SheetOutline outline;
    try {
        const auto content = sales::import_sales(stores, call.request.body, order, outline);
        if (!order.dry_run) ++call.context.process.edits;
        auto report = import_to_json(content, order.dry_run, call.zone());
        report["sheet"] = outline_json(outline, stores);
        auto& words = report["warningWords"].emplace_array();
        std::vector<std::string> warnings;
        warnings.reserve(content.warnings.size());
        for (const auto& warning : content.warnings) {
            warnings.push_back(warning.text);
            if (!warning.english.empty()) words.push_back(words_json(warning));
        }
        auto response = success(report);
        add_warnings(response, warnings);
        return response;
    } catch (const sales::BadSheet& bad) {
        return reply_to_bad_sheet(bad, outline_json(outline, stores));
    }
}

}  // namespace seckill::api

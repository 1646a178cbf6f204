#pragma once

#include "api/route.hpp"
#include "sales/import/import.hpp"

namespace seckill::api {

/// The body is a sheet of sales.
Reply import_sheet(const Call& call, Stores& stores);

/// `{dryRun, encoding or worksheet, sampleTitle, new, existing, sales}`. Each sale has its `row`, its
/// `result`, its `id` if it has one, and the fields as they were read.
boost::json::object import_to_json(const sales::SheetContent& content, bool dry_run, const Zone& zone);

}  // namespace seckill::api

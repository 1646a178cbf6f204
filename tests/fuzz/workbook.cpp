#include <zip.h>

#include <string>

#include "fuzz.hpp"
#include "sales/import/xlsx/workbook.hpp"

namespace seckill::fuzz {
namespace {

/// Checksums would stop nearly every mutation at the door. So an input that is no zip archive is taken for
/// the names and contents of one's parts, with a NUL after each.
std::string zipped(std::string_view input) {
    const auto take = [&] {
        const auto piece = input.substr(0, input.find('\0'));
        input.remove_prefix(std::min(piece.size() + 1, input.size()));
        return piece;
    };
    auto* const file = zip_source_buffer_create(nullptr, 0, 0, nullptr);
    zip_source_keep(file);
    auto* const archive = zip_open_from_source(file, ZIP_TRUNCATE, nullptr);
    while (!input.empty()) {
        const std::string name{take()};
        const auto content = take();
        auto* const source = zip_source_buffer(archive, content.data(), content.size(), 0);
        const auto index = zip_file_add(archive, name.c_str(), source, 0);
        if (index < 0) zip_source_free(source);
        if (index >= 0) zip_set_file_compression(archive, index, ZIP_CM_STORE, 0);
    }
    if (zip_close(archive) != 0) zip_discard(archive);
    std::string bytes(std::size_t{1} << 18U, '\0');
    bytes.resize(zip_source_open(file) == 0
                     ? std::max<zip_int64_t>(0, zip_source_read(file, bytes.data(), bytes.size()))
                     : 0);
    zip_source_free(file);
    return bytes;
}

}  // namespace

void check(std::string_view input) {
    const auto bytes = input.starts_with("PK") ? std::string{input} : zipped(input);
    try {
        sales::xlsx::Workbook workbook{bytes};
        for (const auto& worksheet : workbook.worksheets()) {
            std::size_t above = 0;
            for (const auto& row : workbook.read(worksheet, sales::most_rows_read).rows) {
                require(row.number > above, "rows are in order");
                require(!row.cells.empty() && !row.cells.back().text.empty(),
                        "a row ends with a filled cell");
                require(row.cells.size() <= sales::most_sheet_columns, "a row is within the limit");
                above = row.number;
            }
        }
    } catch (const sales::BadSheet& bad) {
        require(!bad.first_problems().front().cause.text.empty(), "a refusal has a reason");
    }
}

}  // namespace seckill::fuzz

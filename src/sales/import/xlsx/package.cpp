#include "sales/import/xlsx/package.hpp"

#include <cstdlib>
#include <exception>
#include <new>
#include <vector>

#include <expat.h>
#include <fmt/core.h>
#include <zip.h>

#include "base/text.hpp"
#include "sales/import/sheet.hpp"

namespace seckill::sales::xlsx {
namespace {

constexpr std::size_t piece_bytes = std::size_t{64} << 10U;
constexpr std::size_t most_depth = 64;
/// An ordinary part needs a fraction of this, since Expat reuses its memory. One endless tag would not.
constexpr std::size_t most_parser_bytes = std::size_t{4} << 20U;

/// Expat's allocator takes no argument, and a thread parses one part at a time.
thread_local std::size_t parser_bytes_left = 0;

void* reallocate_within_limit(void* block, std::size_t size) {
    if (size > parser_bytes_left) return nullptr;
    parser_bytes_left -= size;
    return std::realloc(block, size);
}

std::string_view without_prefix(std::string_view name) {
    return name.substr(name.find(':') + 1);
}

/// Hands Expat's events to a reader, and carries the reader's exception round Expat, which is written in C.
class PartParser {
public:
    PartParser(const std::string& part, const PartReader& reader) : part_{part}, reader_{reader} {
        static constexpr XML_Memory_Handling_Suite memory{
            [](std::size_t size) { return reallocate_within_limit(nullptr, size); }, reallocate_within_limit,
            std::free};
        parser_bytes_left = most_parser_bytes;
        parser_.reset(XML_ParserCreate_MM(nullptr, &memory, nullptr));
        if (!parser_) throw std::bad_alloc{};
        XML_SetUserData(parser_.get(), this);
        XML_SetElementHandler(parser_.get(), event<&PartParser::open>, event<&PartParser::close>);
        XML_SetCharacterDataHandler(parser_.get(), event<&PartParser::add_text>);
        XML_SetStartDoctypeDeclHandler(parser_.get(), event<&PartParser::refuse_doctype>);
    }
    PartParser(const PartParser&) = delete;
    PartParser& operator=(const PartParser&) = delete;

    /// An empty piece is the end.
    void feed(std::string_view piece) {
        const auto status =
            XML_Parse(parser_.get(), piece.data(), static_cast<int>(piece.size()), piece.empty());
        if (failure_) std::rethrow_exception(failure_);
        if (status == XML_STATUS_OK) return;
        const auto error = XML_GetErrorCode(parser_.get());
        refuse(error == XML_ERROR_NO_MEMORY ? "its tags are too long or too many" : XML_ErrorString(error));
    }

private:
    template <auto Step, typename... Arguments>
    static void event(void* self, Arguments... arguments) {
        auto& parser = *static_cast<PartParser*>(self);
        try {
            if (!parser.failure_) (parser.*Step)(arguments...);
        } catch (...) {
            parser.failure_ = std::current_exception();
            XML_StopParser(parser.parser_.get(), /*resumable=*/XML_FALSE);
        }
    }

    void open(const char* name, const char** attributes) {
        if (path_.size() > most_depth) refuse("it is nested too deeply");
        path_.emplace_back(without_prefix(name));
        text_.clear();
        if (reader_.open) reader_.open({path_.back(), path_[path_.size() - 2], attributes});
    }

    void close(const char* /*name*/) {
        if (reader_.close) reader_.close({path_.back(), path_[path_.size() - 2]}, text_);
        path_.pop_back();
        text_.clear();
    }

    void add_text(const char* text, int size) { text_.append(text, size); }

    /// The format forbids one, and its entities could unpack to any size.
    void refuse_doctype(const char*, const char*, const char*, int) { refuse("it has a DOCTYPE"); }

    [[noreturn]] void refuse(std::string_view cause) const {
        refuse_damaged(fmt::format("{}: {}", part_, cause));
    }

    const std::string& part_;
    const PartReader& reader_;
    std::unique_ptr<XML_ParserStruct, void (*)(XML_Parser)> parser_{nullptr, XML_ParserFree};
    /// The open elements, after an empty name for the parent of the first.
    std::vector<std::string> path_{""};
    std::string text_;
    std::exception_ptr failure_;
};

}  // namespace

void refuse_damaged(std::string_view detail) {
    throw BadSheet{
        {.cause = phrase("the workbook is damaged{}; open it in a spreadsheet, and save it again as .xlsx",
                         "工作簿已损坏{}；请用表格软件打开，重新保存为 .xlsx",
                         technical(fmt::format(" ({})", printable(detail))))}};
}

std::string_view Element::operator[](std::string_view attribute) const {
    for (const auto* pair = attributes; *pair != nullptr; pair += 2) {
        if (without_prefix(pair[0]) == attribute) return pair[1];
    }
    return {};
}

bool Element::is_set(std::string_view attribute) const {
    const auto value = (*this)[attribute];
    return value == "1" || value == "true";
}

Package::Package(std::string_view bytes) : archive_{nullptr, zip_discard} {
    auto* const source = zip_source_buffer_create(bytes.data(), bytes.size(), /*freep=*/0, nullptr);
    if (source == nullptr) throw std::bad_alloc{};
    archive_.reset(zip_open_from_source(source, ZIP_RDONLY, nullptr));
    if (archive_) return;
    zip_source_free(source);
    refuse_damaged("its end is missing or unreadable");
}

bool Package::has(const std::string& part) const {
    return zip_name_locate(archive_.get(), part.c_str(), ZIP_FL_NOCASE) >= 0;
}

void Package::read(const std::string& part, const PartReader& reader) {
    const std::unique_ptr<zip_file_t, int (*)(zip_file_t*)> file{
        zip_fopen(archive_.get(), part.c_str(), ZIP_FL_NOCASE), zip_fclose};
    if (!file && zip_error_code_zip(zip_get_error(archive_.get())) == ZIP_ER_NOPASSWD) {
        throw BadSheet{{.cause = phrase("the workbook has a password; save a copy without one",
                                        "工作簿设有密码；请另存一份不带密码的副本")}};
    }
    if (!file) refuse_damaged(fmt::format("{}: {}", part, zip_strerror(archive_.get())));

    PartParser parser{part, reader};
    std::string piece(piece_bytes, '\0');
    // libzip compares the checksum when it is asked for more after the last byte.
    for (zip_int64_t size = 1; size > 0 && !(reader.has_enough && reader.has_enough());) {
        size = zip_fread(file.get(), piece.data(), piece.size());
        if (size < 0) refuse_damaged(fmt::format("{}: {}", part, zip_file_strerror(file.get())));
        unpacked_ += size;
        if (unpacked_ > most_unpacked_bytes) {
            throw BadSheet{
                {.cause = phrase(
                     "the workbook unpacks to more than {} MiB; copy the sales into a new one, or split it",
                     "工作簿解压后超过 {} MiB；请把活动复制到新的工作簿，或拆分",
                     most_unpacked_bytes >> 20U)}};
        }
        parser.feed(std::string_view{piece}.substr(0, size));
    }
}

}  // namespace seckill::sales::xlsx

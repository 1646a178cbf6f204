#pragma once

#include <cstddef>
#include <functional>
#include <memory>
#include <string>
#include <string_view>

struct zip;

namespace seckill::sales::xlsx {

/// Counted as the bytes come out, whatever sizes the file claims.
inline constexpr std::size_t most_unpacked_bytes = std::size_t{64} << 20U;

/// Throws `BadSheet`.
[[noreturn]] void refuse_damaged(std::string_view detail);

/// An XML element as it opens. Names are without their prefixes, which each program chooses differently.
struct Element {
    std::string_view name;
    std::string_view parent;
    /// Names and values in turn, and then a null.
    const char* const* attributes = nullptr;

    /// Empty if there is no such attribute.
    [[nodiscard]] std::string_view operator[](std::string_view attribute) const;
    [[nodiscard]] bool is_set(std::string_view attribute) const;
};

/// What to do with a part's XML. Each may be left out, and may throw.
struct PartReader {
    std::function<void(const Element&)> open;
    /// `element.attributes` is null. `text` is what stood in it after its last child.
    std::function<void(const Element& element, std::string_view text)> close;
    std::function<bool()> has_enough;
};

/// A workbook's file: a zip archive of XML parts. libzip unpacks them, and Expat parses them.
/// liborcus would also know what the parts mean, but its 0.17 drops error cells and inline strings without a
/// word, and aborts or hangs on some damaged files.
class Package {
public:
    /// `bytes` must outlive it. This and `read` throw `BadSheet`.
    explicit Package(std::string_view bytes);

    [[nodiscard]] bool has(const std::string& part) const;
    void read(const std::string& part, const PartReader& reader);

private:
    std::unique_ptr<zip, void (*)(zip*)> archive_;
    std::size_t unpacked_ = 0;
};

}  // namespace seckill::sales::xlsx

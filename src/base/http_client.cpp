#include "base/http_client.hpp"

#include <algorithm>
#include <array>
#include <new>
#include <stdexcept>

#include <curl/curl.h>
#include <fmt/core.h>

#include "base/text.hpp"

namespace seckill {
namespace {

template <typename T, auto Free>
using CurlPointer = std::unique_ptr<T, decltype([](T* handle) { Free(handle); })>;

struct Download {
    std::size_t most_bytes = 0;
    std::string body;
    bool too_long = false;
};

/// Taking less than was offered ends the call.
std::size_t keep_bytes(char* bytes, std::size_t, std::size_t size, void* destination) {
    auto& download = *static_cast<Download*>(destination);
    const auto taken = std::min(size, download.most_bytes - download.body.size());
    download.body.append(bytes, taken);
    download.too_long = taken < size;
    return taken;
}

/// Runs one transfer through `multi`, whose wait another thread can end. Nothing after a request to stop.
std::optional<CURLcode> transfer(CURLM* multi, CURL* easy, const std::stop_token& stop) {
    const std::stop_callback wake{stop, [multi] { curl_multi_wakeup(multi); }};
    curl_multi_add_handle(multi, easy);
    int running = 1;
    while (!stop.stop_requested() && curl_multi_perform(multi, &running) == CURLM_OK && running > 0)
        curl_multi_poll(multi, nullptr, 0, 1000, nullptr);
    int more = 0;
    const auto* const done = curl_multi_info_read(multi, &more);
    const auto result = done != nullptr ? std::optional{done->data.result} : std::nullopt;
    curl_multi_remove_handle(multi, easy);
    return result;
}

}  // namespace

bool is_http_url(std::string_view text) {
    const auto scheme = text.substr(0, text.find("://"));
    if (!equal_ignoring_case(scheme, "http") && !equal_ignoring_case(scheme, "https")) return false;
    const CurlPointer<CURLU, curl_url_cleanup> url{curl_url()};
    return curl_url_set(url.get(), CURLUPART_URL, std::string{text}.c_str(), 0) == CURLUE_OK;
}

struct HttpClient::Handles {
    /// Holds the open connections.
    CURLM* multi = curl_multi_init();

    ~Handles() { curl_multi_cleanup(multi); }
};

HttpClient::HttpClient() {
    static const auto started = curl_global_init(CURL_GLOBAL_DEFAULT);
    handles_ = std::make_unique<Handles>();
    if (started != CURLE_OK || handles_->multi == nullptr) throw std::runtime_error{"libcurl cannot start"};
}

HttpClient::~HttpClient() = default;

tl::expected<HttpClient::Reply, std::string> HttpClient::send(const Request& request,
                                                              const std::stop_token& stop) {
    // An empty `Expect` keeps libcurl from waiting for leave to send a long body.
    const CurlPointer<curl_slist, curl_slist_free_all> headers{curl_slist_append(nullptr, "Expect:")};
    std::array<char, CURL_ERROR_SIZE> cause{};
    Download download{.most_bytes = request.most_reply_bytes};
    const CurlPointer<CURL, curl_easy_cleanup> handle{curl_easy_init()};
    auto* const easy = handle.get();
    if (!headers || easy == nullptr) throw std::bad_alloc{};
    for (const auto& header : request.headers) curl_slist_append(headers.get(), header.c_str());

    curl_easy_setopt(easy, CURLOPT_URL, request.url.c_str());
    curl_easy_setopt(easy, CURLOPT_PROTOCOLS_STR, "http,https");
    curl_easy_setopt(easy, CURLOPT_USERAGENT, "seckill/" SECKILL_VERSION);
    curl_easy_setopt(easy, CURLOPT_HTTPHEADER, headers.get());
    curl_easy_setopt(easy, CURLOPT_TIMEOUT_MS, static_cast<long>(request.timeout.count()));
    curl_easy_setopt(easy, CURLOPT_NOSIGNAL, 1L);
    curl_easy_setopt(easy, CURLOPT_ERRORBUFFER, cause.data());
    curl_easy_setopt(easy, CURLOPT_WRITEFUNCTION, keep_bytes);
    curl_easy_setopt(easy, CURLOPT_WRITEDATA, &download);
    if (!request.ca_file.empty()) {
        curl_easy_setopt(easy, CURLOPT_CAINFO, request.ca_file.c_str());
        curl_easy_setopt(easy, CURLOPT_CAPATH, static_cast<const char*>(nullptr));
    }
    if (request.body) {
        curl_easy_setopt(easy, CURLOPT_POSTFIELDSIZE_LARGE, static_cast<curl_off_t>(request.body->size()));
        curl_easy_setopt(easy, CURLOPT_POSTFIELDS, request.body->data());
    }

    const auto result = transfer(handles_->multi, easy, stop);
    if (!result) return tl::unexpected{std::string{"the call was given up"}};
    if (download.too_long && !request.cut_long_reply)
        return tl::unexpected{fmt::format("the reply is longer than {} bytes", request.most_reply_bytes)};
    if (*result != CURLE_OK && !download.too_long)
        return tl::unexpected{std::string{cause[0] != '\0' ? cause.data() : curl_easy_strerror(*result)}};

    long status = 0;
    curl_off_t retry_after = 0;
    curl_easy_getinfo(easy, CURLINFO_RESPONSE_CODE, &status);
    curl_easy_getinfo(easy, CURLINFO_RETRY_AFTER, &retry_after);
    return Reply{static_cast<int>(status), std::move(download.body),
                 std::chrono::seconds{std::max<curl_off_t>(retry_after, 0)}};
}

}  // namespace seckill

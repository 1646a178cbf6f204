#include "tls.hpp"

#include <array>
#include <cstring>
#include <stdexcept>

#include <openssl/err.h>
#include <openssl/ssl.h>
#include <openssl/x509v3.h>

namespace seckill::redis {
namespace {

[[noreturn]] void throw_openssl_error(const std::string& what) {
    const auto code = ERR_get_error();
    ERR_clear_error();
    const char* reason =
        ERR_SYSTEM_ERROR(code) ? std::strerror(ERR_GET_REASON(code)) : ERR_reason_error_string(code);
    throw std::runtime_error{what + ": " + (reason != nullptr ? reason : "unknown cause")};
}

}  // namespace

TlsTrust::TlsTrust(const std::string& ca_file) : context_{SSL_CTX_new(TLS_client_method()), &SSL_CTX_free} {
    if (!context_) throw_openssl_error("cannot set up TLS");
    SSL_CTX_set_min_proto_version(context_.get(), TLS1_2_VERSION);
    SSL_CTX_set_options(context_.get(), SSL_OP_NO_RENEGOTIATION);
    SSL_CTX_set_verify(context_.get(), SSL_VERIFY_PEER, nullptr);
    if (ca_file.empty()) {
        if (SSL_CTX_set_default_verify_paths(context_.get()) != 1) throw_openssl_error("cannot set up TLS");
    } else if (SSL_CTX_load_verify_locations(context_.get(), ca_file.c_str(), nullptr) != 1) {
        throw_openssl_error("cannot read ca_file " + ca_file);
    }
}

TlsSession::TlsSession(const TlsTrust& trust, const std::string& host)
    : ssl_{SSL_new(trust.context_.get()), &SSL_free} {
    if (!ssl_) throw_openssl_error("cannot set up TLS");
    SSL_set_bio(ssl_.get(), BIO_new(BIO_s_mem()), BIO_new(BIO_s_mem()));
    if (X509_VERIFY_PARAM_set1_ip_asc(SSL_get0_param(ssl_.get()), host.c_str()) != 1) {
        SSL_set_hostflags(ssl_.get(), X509_CHECK_FLAG_NO_PARTIAL_WILDCARDS);
        if (SSL_set1_host(ssl_.get(), host.c_str()) != 1 ||
            SSL_set_tlsext_host_name(ssl_.get(), host.c_str()) != 1) {
            throw_openssl_error("cannot verify the host name");
        }
    }
    ERR_clear_error();
    check(SSL_connect(ssl_.get()));
}

std::string_view TlsSession::decrypt(std::string_view received) {
    ERR_clear_error();
    plain_.clear();
    BIO_write(SSL_get_rbio(ssl_.get()), received.data(), static_cast<int>(received.size()));
    std::array<char, SSL3_RT_MAX_PLAIN_LENGTH> record;
    int size = 0;
    while ((size = SSL_read(ssl_.get(), record.data(), record.size())) > 0)
        plain_.append(record.data(), size);
    check(size);
    established_ = established_ || SSL_is_init_finished(ssl_.get()) == 1;
    return plain_;
}

bool TlsSession::established() const {
    return established_;
}

void TlsSession::encrypt(std::string_view plain) {
    ERR_clear_error();
    std::size_t written = 0;
    if (SSL_write_ex(ssl_.get(), plain.data(), plain.size(), &written) != 1)
        throw_openssl_error("TLS failed");
}

void TlsSession::drain_into(std::string& bytes) {
    BIO* output = SSL_get_wbio(ssl_.get());
    const auto size = BIO_ctrl_pending(output);
    if (size == 0) return;
    bytes.resize(bytes.size() + size);
    std::size_t read = 0;
    BIO_read_ex(output, &bytes[bytes.size() - size], size, &read);
}

void TlsSession::check(int result) const {
    // After the peer's goodbye its socket closes, which is noticed like any other close.
    const int state = SSL_get_error(ssl_.get(), result);
    if (state == SSL_ERROR_NONE || state == SSL_ERROR_WANT_READ || state == SSL_ERROR_ZERO_RETURN) return;
    if (const auto verdict = SSL_get_verify_result(ssl_.get()); verdict != X509_V_OK) {
        ERR_clear_error();
        throw std::runtime_error{std::string{"bad certificate: "} + X509_verify_cert_error_string(verdict)};
    }
    throw_openssl_error("TLS failed");
}

}  // namespace seckill::redis

#pragma once

#include <memory>
#include <string>
#include <string_view>

#include <openssl/ossl_typ.h>

namespace seckill::redis {

/// Whom to trust. Failures of this and of `TlsSession` throw std::runtime_error.
class TlsTrust {
public:
    /// Empty: the system's authorities.
    explicit TlsTrust(const std::string& ca_file);

private:
    friend class TlsSession;
    std::unique_ptr<SSL_CTX, void (*)(SSL_CTX*)> context_;
};

/// The client's end of one TLS connection, as a filter of bytes. It touches no socket.
class TlsSession {
public:
    /// The peer's certificate must be made out to `host`, a name or an IP address.
    TlsSession(const TlsTrust& trust, const std::string& host);

    /// Takes bytes from the peer and returns what they decrypt to, valid until the next call.
    std::string_view decrypt(std::string_view received);
    /// Whether the handshake is over and the peer verified. Only then may anything be encrypted.
    [[nodiscard]] bool established() const;
    void encrypt(std::string_view plain);
    /// Appends what is to be sent to the peer.
    void drain_into(std::string& bytes);

private:
    void check(int result) const;

    std::unique_ptr<SSL, void (*)(SSL*)> ssl_;
    std::string plain_;
    bool established_ = false;
};

}  // namespace seckill::redis

# The image of seckill. compose.yaml runs it beside its three servers; see docs/install.md.

FROM debian:bookworm-slim AS build
COPY . /src
RUN /src/dev package

FROM debian:bookworm-slim
COPY --from=build /src/build/package/*.deb /tmp/
RUN apt-get update \
    && DEBIAN_FRONTEND=noninteractive apt-get install --yes --no-install-recommends /tmp/seckill_*.deb curl \
    && rm -rf /tmp/seckill_*.deb /var/lib/apt/lists/* \
    && groupadd --gid 10001 seckill \
    && useradd --uid 10001 --gid 10001 --shell /usr/sbin/nologin seckill
USER 10001:10001
ENV SECKILL_HTTP_LISTEN=0.0.0.0:8081
EXPOSE 8081
HEALTHCHECK --interval=5s --timeout=3s --start-period=30s \
    CMD curl --fail --silent --show-error --noproxy '*' "http://127.0.0.1:${SECKILL_HTTP_LISTEN##*:}/readyz"
ENTRYPOINT ["seckill"]
CMD ["serve"]

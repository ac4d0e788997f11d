# From the project's root: docker build -f deploy/Dockerfile -t drench .
ARG BASE=debian:bookworm-slim

FROM $BASE AS build
RUN apt-get update && apt-get install -y --no-install-recommends make ca-certificates
WORKDIR /src
# The packages come first, so that a change to the source does not install them again.
COPY deploy/setup.sh deploy/
RUN sh deploy/setup.sh build
COPY . .
RUN make -j"$(nproc)" CFLAGS=-O2 LDFLAGS=-s build/drench \
    && sh deploy/runtime-packages.sh build/drench >build/runtime-packages

FROM $BASE
COPY --from=build /src/build/runtime-packages /tmp/
RUN apt-get update \
    && xargs apt-get install -y --no-install-recommends ca-certificates curl </tmp/runtime-packages \
    && apt-get clean && rm -rf /var/lib/apt/lists/* /tmp/runtime-packages \
    && useradd --uid 10001 --user-group --home-dir /data --shell /usr/sbin/nologin drench \
    && install -d -m 0700 -o drench -g drench /data
COPY --from=build /src/build/drench /usr/local/bin/

# By number, so that Kubernetes can tell that it is not root.
USER 10001:10001
ENV DRENCH_LISTEN=0.0.0.0:8080 DRENCH_DATA=/data
VOLUME /data
WORKDIR /data
EXPOSE 8080
HEALTHCHECK --interval=30s --timeout=5s --start-period=60s \
    CMD curl --fail --silent --noproxy '*' "http://127.0.0.1:${DRENCH_LISTEN##*:}/healthz" || exit 1
STOPSIGNAL SIGTERM
ENTRYPOINT ["drench"]
CMD ["serve"]

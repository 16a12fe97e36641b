# An image of one node. Build it at the top of an unpacked release:
#
#   docker build -f config/Dockerfile -t ringstore:VERSION .
#
# The node needs its directory from `ringstore tls init` at /etc/ringstore/tls, and its address in
# RINGSTORE_ADVERTISE. Any other setting is a RINGSTORE_ variable too. See docs/installation.md.

# Any Java 17 or later with bash and glibc.
ARG BASE=eclipse-temurin:17-jre
FROM ${BASE}

COPY bin /opt/ringstore/bin
COPY lib /opt/ringstore/lib
ENV PATH=/opt/ringstore/bin:${PATH}

RUN chmod -R a+rX /opt/ringstore \
 && install -d -o 10001 -g 10001 -m 0700 /var/lib/ringstore \
 && install -d /etc/ringstore/tls \
 && printf '%s\n' \
      'data_dir: /var/lib/ringstore/data' \
      'listen: 0.0.0.0:7400' \
      'tls_cert: /etc/ringstore/tls/node.pem' \
      'tls_key: /etc/ringstore/tls/node.key' \
      'tls_ca: /etc/ringstore/tls/ca.pem' \
      'admin_token_hash: /etc/ringstore/tls/admin.sha256' \
      >/etc/ringstore/ringstore.yaml \
 && ringstore-prepare

USER 10001:10001
WORKDIR /var/lib/ringstore
VOLUME /var/lib/ringstore
EXPOSE 7400 7500
ENTRYPOINT ["ringstore"]
CMD ["node", "start", "--config", "/etc/ringstore/ringstore.yaml"]

# Envoy in front of a Ringstore cluster:  envoy -c config/envoy.yaml
#
# It sends each caller to one coordinator by the header ringstore-affinity, on the same ring as the
# Java client's affinityKey. As it stands, it fits the four coordinators of
#
#   ringstore local up && ringstore local add --role coordinator --nodes 4
#   ringstore status --host 127.0.0.1:7300 --via-proxy
#
# For a secure cluster, replace "#tls" with four spaces wherever it starts a line.
# docs/coordinators.md tells the rest. This file is checked against Envoy's protos; it has not been run.

static_resources:
  listeners:
    - name: ringstore
      address:
        # Only this machine can reach it. Turn on TLS before you change that: without it, all who
        # reach this port can do anything to the cluster.
        socket_address: { address: 127.0.0.1, port_value: 7300 }
      filter_chains:
        - filters:
            - name: envoy.filters.network.http_connection_manager
              typed_config:
                "@type": type.googleapis.com/envoy.extensions.filters.network.http_connection_manager.v3.HttpConnectionManager
                stat_prefix: ringstore
                codec_type: HTTP2
                # A repair or a check is silent until it ends.
                stream_idle_timeout: 0s
                route_config:
                  virtual_hosts:
                    - name: ringstore
                      domains: ["*"]
                      routes:
                        # The public API, health and reflection, but not the protocol between nodes.
                        - match:
                            safe_regex: { regex: '/(ringstore\.v1|grpc)\.[\w.]+/\w+' }
                          route:
                            cluster: ringstore
                            # A Pipeline stream lasts as long as its client. Calls have deadlines of their own.
                            timeout: 0s
                            # A call without the header goes to any node.
                            hash_policy:
                              - header: { header_name: ringstore-affinity }
                            # Only what no node has seen. Add nothing here: a second copy of a write
                            # without a stamp or a request id is a second write.
                            retry_policy:
                              retry_on: connect-failure,refused-stream
                              num_retries: 2
                              host_selection_retry_max_attempts: 10
                              retry_host_predicate:
                                - name: envoy.retry_host_predicates.previous_hosts
                                  typed_config:
                                    "@type": type.googleapis.com/envoy.extensions.retry.host.previous_hosts.v3.PreviousHostsPredicate
                http_filters:
                  - name: envoy.filters.http.router
                    typed_config:
                      "@type": type.googleapis.com/envoy.extensions.filters.http.router.v3.Router
          # Envoy's own certificate, for the name that clients dial. Never give it a node's.
#tls      transport_socket:
#tls        name: envoy.transport_sockets.tls
#tls        typed_config:
#tls          "@type": type.googleapis.com/envoy.extensions.transport_sockets.tls.v3.DownstreamTlsContext
#tls          common_tls_context:
#tls            alpn_protocols: [h2]
#tls            tls_certificates:
#tls              - certificate_chain: { filename: /etc/envoy/tls/proxy.pem }
#tls                private_key: { filename: /etc/envoy/tls/proxy.key }

  clusters:
    - name: ringstore
      type: STATIC
      connect_timeout: 1s
      load_assignment:
        cluster_name: ringstore
        endpoints:
          # One data centre's coordinators, with the addresses that ring-status shows, in their text order.
          - lb_endpoints:
              - endpoint: { address: { socket_address: { address: 127.0.0.1, port_value: 7403 } } }
                load_balancing_weight: 1
              - endpoint: { address: { socket_address: { address: 127.0.0.1, port_value: 7404 } } }
                load_balancing_weight: 1
              - endpoint: { address: { socket_address: { address: 127.0.0.1, port_value: 7405 } } }
                load_balancing_weight: 1
              - endpoint: { address: { socket_address: { address: 127.0.0.1, port_value: 7406 } } }
                load_balancing_weight: 1
      lb_policy: RING_HASH
      ring_hash_lb_config: { minimum_ring_size: 1024, hash_function: XX_HASH }
      common_lb_config:
        # Otherwise dead nodes get callers again once fewer than half are healthy.
        healthy_panic_threshold: { value: 0 }
      health_checks:
        - interval: 0.5s
          no_traffic_interval: 0.5s
          timeout: 1s
          unhealthy_threshold: 2
          healthy_threshold: 1
          grpc_health_check:
            # The whole node.
            service_name: ""
            # A secure node wants a token even for this. One whose role has no grants will do.
#tls        initial_metadata:
#tls          - header: { key: authorization, value: Bearer THE_TOKEN }
      circuit_breakers:
        # Each client counts as one request for as long as it lives, and all of a dead node's retry at once.
        thresholds:
          - { max_connections: 65536, max_pending_requests: 65536, max_requests: 65536, max_retries: 65536 }
      typed_extension_protocol_options:
        envoy.extensions.upstreams.http.v3.HttpProtocolOptions:
          "@type": type.googleapis.com/envoy.extensions.upstreams.http.v3.HttpProtocolOptions
          explicit_http_config:
            http2_protocol_options:
              # A connection stays on one of a node's event loops, so several put more of them to work.
              max_concurrent_streams: 16
              # A failed health check ends no stream. This frees the callers of a frozen node.
              connection_keepalive: { interval: 2s, timeout: 2s }
      # Envoy shows the nodes no certificate. Each call brings its own client's token.
#tls  transport_socket:
#tls    name: envoy.transport_sockets.tls
#tls    typed_config:
#tls      "@type": type.googleapis.com/envoy.extensions.transport_sockets.tls.v3.UpstreamTlsContext
#tls      common_tls_context:
#tls        alpn_protocols: [h2]
#tls        tls_params: { tls_maximum_protocol_version: TLSv1_3 }
#tls        validation_context:
#tls          trusted_ca: { filename: /etc/envoy/tls/ca.pem }
#tls          match_typed_subject_alt_names:
#tls            - { san_type: DNS, matcher: { exact: node.ringstore.invalid } }

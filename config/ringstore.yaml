# The settings of one node:  ringstore node start --config config/ringstore.yaml
#
# The environment (RINGSTORE_DATA_DIR=/srv/db) overrides this file, and the command line
# (--set data_dir=/srv/db) overrides both. Values shown are the defaults, except where a comment
# names another. docs/configuration.md gives the bounds.

# --- Identity ---

# What commands and status lines call this node. Unique in the cluster. Default: the host name.
# name: node1

# `storage`, or `coordinator` for a node that takes requests and may vote, but holds no rows.
# It cannot change once the node is in a cluster. docs/coordinators.md tells more.
# role: storage

# Where the node stands. The replicas of a row go to different racks where there are enough.
dc: dc1
rack: rack1

# How many tokens the node takes when it enters a cluster. Its share of the data is in proportion,
# so give a machine twice the size twice as many.
# vnodes: 256

# Where all of the node's state is kept. A relative path starts at the working directory.
data_dir: data

# --- Network ---

# The one port for clients and for other nodes. Only this machine can reach the default.
listen: 127.0.0.1:7400

# The address that others dial, as an IP address or a DNS name. Required when listening on
# 0.0.0.0 or [::]. Default: the address in `listen`.
# advertise: db1.example:7400

# Where metrics, probes and the status page are served. "" turns it off.
# Default: the host of `listen`, 100 ports higher.
# http_listen: 127.0.0.1:7500

# Other nodes, such as [db2.example:7400, db3.example:7400]. `ringstore cluster init` founds the
# cluster from the node that it calls and that node's seeds.
seeds: []

# Members of a running cluster. A node with an empty data directory joins it; any other ignores this.
# join: []

# The name of a dead member whose place this node takes as it joins.
# replace: ""

# Whether an empty node replaces a dead member of its own name, unasked. For orchestrators.
# auto_replace: false

# How long a coordinator works on a request before it gives up.
# request_timeout: 5s

# --- Security ---

# With these three the node is secure: TLS on both ports, certificates between nodes, and tokens for
# clients. `ringstore tls init` makes the files, and docs/security.md tells the rest. They are PEM,
# and are read again when they change.
# tls_cert: /etc/ringstore/tls/node.pem
# tls_key: /etc/ringstore/tls/node.key
# tls_ca: /etc/ringstore/tls/ca.pem

# The hash of the token that may found the cluster, and is then its first admin.
# admin_token_hash: /etc/ringstore/tls/admin.sha256

# The DNS name that marks a certificate as a node's. Change it if the CA also serves others.
# tls_peer_name: node.ringstore.invalid

# Lets a node without TLS listen beyond loopback. All who reach it can then do anything.
# insecure: false

# --- Resources ---

# The number of event loops, and also of writers. Default: half of the cores, and at least one.
# threads: 4

# Memory for the heap, the caches and the memtables together. Give it about half of the machine's.
# memory: 1GiB

# With less free space on its disk, the node takes no writes. Default: 5% of the disk, up to 1GiB.
# min_free_disk: 10GiB

# --- Logs ---

# Where logs are kept and rotated. Default: none, so they go to standard error.
# log_dir: /var/log/ringstore

# A request that takes longer than this is logged.
# slow_request: 1s

# --- Convergence ---

# The pause between comparisons with other replicas.
# repair_interval: 1s

# How many missed writes the node remembers on behalf of other replicas. 0 turns hints off.
# max_hints: 100000

# The least age at which a tombstone may be purged.
# purge_delay: 1h

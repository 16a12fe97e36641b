# Prometheus alert rules. Name this file under rule_files, and call the scrape job "ringstore".
# docs/monitoring.md explains the metrics; scripts/check-metrics tests the rules.
groups:
  - name: ringstore
    rules:
      - alert: RingstoreNodeDown
        expr: up{job="ringstore"} == 0
        for: 2m
        labels: {severity: critical}
        annotations:
          summary: "{{ $labels.instance }} is down, or cannot report"

      - alert: RingstoreNotReady
        expr: ringstore_ready == 0
        for: 10m
        labels: {severity: warning}
        annotations:
          summary: "{{ $labels.instance }} runs but is not ready; see its log"

      - alert: RingstorePeerUnreachable
        expr: ringstore_peers_up < ringstore_peers
        for: 5m
        labels: {severity: warning}
        annotations:
          summary: "{{ $labels.instance }} cannot reach every other node; see ring-status"

      - alert: RingstoreNoMetadataMajority
        expr: 2 * ringstore_voters_up <= ringstore_voters
        for: 5m
        labels: {severity: critical}
        annotations:
          summary: "{{ $labels.instance }} reaches no majority of the voters, so schema and ring cannot change"

      - alert: RingstoreRequestsFailing
        expr: |
          sum without (reason) (rate(ringstore_request_errors_total{
            reason=~"NOT_ENOUGH_REPLICAS|TIMEOUT|OVERLOADED|CLOCK_SKEW|INTERNAL"}[5m]))
          > 0.01 * sum without (operation) (rate(ringstore_request_duration_seconds_count[5m]))
        for: 5m
        labels: {severity: critical}
        annotations:
          summary: "Over 1% of the requests to {{ $labels.instance }} fail through no fault of the client"

      - alert: RingstoreSlowRequests
        expr: |
          histogram_quantile(0.99,
            rate(ringstore_request_duration_seconds_bucket{operation=~"get|mutate"}[5m])) > 0.5
        for: 10m
        labels: {severity: warning}
        annotations:
          summary: "Over 1% of {{ $labels.operation }} requests to {{ $labels.instance }} take over 500 ms"

      - alert: RingstoreStoreFailed
        expr: ringstore_store_failed == 1
        for: 1m
        labels: {severity: critical}
        annotations:
          summary: "{{ $labels.instance }} takes no writes after a disk error; mend the disk and restart it"

      - alert: RingstoreDiskFull
        expr: ringstore_disk_full == 1
        for: 1m
        labels: {severity: critical}
        annotations:
          summary: "{{ $labels.instance }} takes no writes until its disk has room"

      - alert: RingstoreDiskFilling
        expr: ringstore_disk_free_bytes / ringstore_disk_size_bytes < 0.15
        for: 15m
        labels: {severity: warning}
        annotations:
          summary: "The disk of {{ $labels.instance }} is over 85% full"

      - alert: RingstoreWritesStalled
        expr: rate(ringstore_rocksdb_stall_seconds_total[5m]) > 0.05
        for: 10m
        labels: {severity: warning}
        annotations:
          summary: "Compactions on {{ $labels.instance }} cannot keep up with its writes"

      - alert: RingstoreRebuilding
        expr: ringstore_rebuilding_ranges > 0
        for: 1m
        labels: {severity: warning}
        annotations:
          summary: "{{ $labels.instance }} found damaged files; keep the other replicas up, and check its disk"

      - alert: RingstoreRepairBehind
        expr: ringstore_agreement_age_seconds > 3600
        for: 10m
        labels: {severity: warning}
        annotations:
          summary: "{{ $labels.instance }} has not agreed with a fellow replica for an hour"

      - alert: RingstorePurgeBehind
        expr: ringstore_purge_lag_seconds > 6 * 3600
        for: 10m
        labels: {severity: warning}
        annotations:
          summary: "Purging on {{ $labels.instance }} is six hours late; see ring-status"

      - alert: RingstoreClockDrifting
        expr: abs(ringstore_clock_offset_seconds) > 0.1
        for: 5m
        labels: {severity: warning}
        annotations:
          summary: "The clock of {{ $labels.instance }} is over 100 ms from the cluster's"

      - alert: RingstoreClockUntrusted
        expr: ringstore_clock_trusted == 0
        for: 1m
        labels: {severity: critical}
        annotations:
          summary: "{{ $labels.instance }} stamps no writes until its clock is right"

      - alert: RingstorePlanBlocked
        expr: ringstore_plan_blocked == 1
        for: 15m
        labels: {severity: warning}
        annotations:
          summary: "{{ $labels.instance }} cannot go on with the plan; see ringstore plan show"

      - alert: RingstoreFewFileDescriptors
        expr: process_files_open_files / process_files_max_files > 0.8 and on (job, instance) ringstore_ready
        for: 5m
        labels: {severity: warning}
        annotations:
          summary: "{{ $labels.instance }} has used 80% of its file descriptors"

      - alert: RingstoreCertificateExpiring
        expr: ringstore_certificate_expiry_timestamp_seconds - time() < 21 * 86400
        for: 5m
        labels: {severity: warning}
        annotations:
          summary: "The certificate of {{ $labels.instance }} runs out within three weeks"

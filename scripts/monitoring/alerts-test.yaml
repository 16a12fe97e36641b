# For each rule: the node "bad" must set it off, and the node "fine" must not.
rule_files: [../../config/alerts.yaml]
tests:
  - name: RingstoreNodeDown
    interval: 1m
    input_series:
      - {series: 'up{job="ringstore",instance="bad"}', values: 0x30}
      - {series: 'up{job="ringstore",instance="fine"}', values: 1x30}
    promql_expr_test:
      - expr: count by (alertname, instance) (ALERTS{alertstate="firing"})
        eval_time: 30m
        exp_samples: [{labels: '{alertname="RingstoreNodeDown",instance="bad"}', value: 1}]

  - name: RingstoreNotReady
    interval: 1m
    input_series:
      - {series: 'ringstore_ready{job="ringstore",instance="bad"}', values: 0x30}
      - {series: 'ringstore_ready{job="ringstore",instance="fine"}', values: 1x25 0x4}
    promql_expr_test:
      - expr: count by (alertname, instance) (ALERTS{alertstate="firing"})
        eval_time: 30m
        exp_samples: [{labels: '{alertname="RingstoreNotReady",instance="bad"}', value: 1}]

  - name: RingstorePeerUnreachable
    interval: 1m
    input_series:
      - {series: 'ringstore_peers{job="ringstore",instance="bad"}', values: 2x30}
      - {series: 'ringstore_peers{job="ringstore",instance="fine"}', values: 2x30}
      - {series: 'ringstore_peers_up{job="ringstore",instance="bad"}', values: 1x30}
      - {series: 'ringstore_peers_up{job="ringstore",instance="fine"}', values: 2x27 1x2}
    promql_expr_test:
      - expr: count by (alertname, instance) (ALERTS{alertstate="firing"})
        eval_time: 30m
        exp_samples: [{labels: '{alertname="RingstorePeerUnreachable",instance="bad"}', value: 1}]

  - name: RingstoreNoMetadataMajority
    interval: 1m
    input_series:
      - {series: 'ringstore_voters{job="ringstore",instance="bad"}', values: 4x30}
      - {series: 'ringstore_voters{job="ringstore",instance="fine"}', values: 3x30}
      - {series: 'ringstore_voters_up{job="ringstore",instance="bad"}', values: 2x30}
      - {series: 'ringstore_voters_up{job="ringstore",instance="fine"}', values: 2x30}
    promql_expr_test:
      - expr: count by (alertname, instance) (ALERTS{alertstate="firing"})
        eval_time: 30m
        exp_samples: [{labels: '{alertname="RingstoreNoMetadataMajority",instance="bad"}', value: 1}]

  - name: RingstoreRequestsFailing
    interval: 1m
    input_series:
      - {series: 'ringstore_request_duration_seconds_count{job="ringstore",instance="bad",operation="get"}', values: 0+1000x30}
      - {series: 'ringstore_request_duration_seconds_count{job="ringstore",instance="fine",operation="get"}', values: 0+1000x30}
      - {series: 'ringstore_request_errors_total{job="ringstore",instance="bad",reason="TIMEOUT"}', values: 0+20x30}
      - {series: 'ringstore_request_errors_total{job="ringstore",instance="fine",reason="TIMEOUT"}', values: 0+5x30}
      - {series: 'ringstore_request_errors_total{job="ringstore",instance="bad",reason="INVALID_KEY"}', values: 0x30}
      - {series: 'ringstore_request_errors_total{job="ringstore",instance="fine",reason="INVALID_KEY"}', values: 0+500x30}
    promql_expr_test:
      - expr: count by (alertname, instance) (ALERTS{alertstate="firing"})
        eval_time: 30m
        exp_samples: [{labels: '{alertname="RingstoreRequestsFailing",instance="bad"}', value: 1}]

  - name: RingstoreSlowRequests
    interval: 1m
    input_series:
      - {series: 'ringstore_request_duration_seconds_bucket{job="ringstore",instance="bad",operation="get",le="0.5"}', values: 0+980x30}
      - {series: 'ringstore_request_duration_seconds_bucket{job="ringstore",instance="fine",operation="get",le="0.5"}', values: 0+995x30}
      - {series: 'ringstore_request_duration_seconds_bucket{job="ringstore",instance="bad",operation="get",le="1.0"}', values: 0+1000x30}
      - {series: 'ringstore_request_duration_seconds_bucket{job="ringstore",instance="fine",operation="get",le="1.0"}', values: 0+1000x30}
      - {series: 'ringstore_request_duration_seconds_bucket{job="ringstore",instance="bad",operation="get",le="+Inf"}', values: 0+1000x30}
      - {series: 'ringstore_request_duration_seconds_bucket{job="ringstore",instance="fine",operation="get",le="+Inf"}', values: 0+1000x30}
    promql_expr_test:
      - expr: count by (alertname, instance) (ALERTS{alertstate="firing"})
        eval_time: 30m
        exp_samples: [{labels: '{alertname="RingstoreSlowRequests",instance="bad"}', value: 1}]

  - name: RingstoreStoreFailed
    interval: 1m
    input_series:
      - {series: 'ringstore_store_failed{job="ringstore",instance="bad"}', values: 1x30}
      - {series: 'ringstore_store_failed{job="ringstore",instance="fine"}', values: 0x30}
    promql_expr_test:
      - expr: count by (alertname, instance) (ALERTS{alertstate="firing"})
        eval_time: 30m
        exp_samples: [{labels: '{alertname="RingstoreStoreFailed",instance="bad"}', value: 1}]

  - name: RingstoreDiskFull
    interval: 1m
    input_series:
      - {series: 'ringstore_disk_full{job="ringstore",instance="bad"}', values: 1x30}
      - {series: 'ringstore_disk_full{job="ringstore",instance="fine"}', values: 0x30}
    promql_expr_test:
      - expr: count by (alertname, instance) (ALERTS{alertstate="firing"})
        eval_time: 30m
        exp_samples: [{labels: '{alertname="RingstoreDiskFull",instance="bad"}', value: 1}]

  - name: RingstoreDiskFilling
    interval: 1m
    input_series:
      - {series: 'ringstore_disk_size_bytes{job="ringstore",instance="bad"}', values: 100x30}
      - {series: 'ringstore_disk_size_bytes{job="ringstore",instance="fine"}', values: 100x30}
      - {series: 'ringstore_disk_free_bytes{job="ringstore",instance="bad"}', values: 14x30}
      - {series: 'ringstore_disk_free_bytes{job="ringstore",instance="fine"}', values: 16x30}
    promql_expr_test:
      - expr: count by (alertname, instance) (ALERTS{alertstate="firing"})
        eval_time: 30m
        exp_samples: [{labels: '{alertname="RingstoreDiskFilling",instance="bad"}', value: 1}]

  - name: RingstoreWritesStalled
    interval: 1m
    input_series:
      - {series: 'ringstore_rocksdb_stall_seconds_total{job="ringstore",instance="bad"}', values: 0+6x30}
      - {series: 'ringstore_rocksdb_stall_seconds_total{job="ringstore",instance="fine"}', values: 500+1x30}
    promql_expr_test:
      - expr: count by (alertname, instance) (ALERTS{alertstate="firing"})
        eval_time: 30m
        exp_samples: [{labels: '{alertname="RingstoreWritesStalled",instance="bad"}', value: 1}]

  - name: RingstoreRebuilding
    interval: 1m
    input_series:
      - {series: 'ringstore_rebuilding_ranges{job="ringstore",instance="bad"}', values: 3x30}
      - {series: 'ringstore_rebuilding_ranges{job="ringstore",instance="fine"}', values: 0x30}
    promql_expr_test:
      - expr: count by (alertname, instance) (ALERTS{alertstate="firing"})
        eval_time: 30m
        exp_samples: [{labels: '{alertname="RingstoreRebuilding",instance="bad"}', value: 1}]

  - name: RingstoreRepairBehind
    interval: 1m
    input_series:
      - {series: 'ringstore_agreement_age_seconds{job="ringstore",instance="bad"}', values: 3000+60x30}
      - {series: 'ringstore_agreement_age_seconds{job="ringstore",instance="fine"}', values: 0+60x30}
    promql_expr_test:
      - expr: count by (alertname, instance) (ALERTS{alertstate="firing"})
        eval_time: 30m
        exp_samples: [{labels: '{alertname="RingstoreRepairBehind",instance="bad"}', value: 1}]

  - name: RingstorePurgeBehind
    interval: 1m
    input_series:
      - {series: 'ringstore_purge_lag_seconds{job="ringstore",instance="bad"}', values: 21600+60x30}
      - {series: 'ringstore_purge_lag_seconds{job="ringstore",instance="fine"}', values: 600x30}
    promql_expr_test:
      - expr: count by (alertname, instance) (ALERTS{alertstate="firing"})
        eval_time: 30m
        exp_samples: [{labels: '{alertname="RingstorePurgeBehind",instance="bad"}', value: 1}]

  - name: RingstoreClockDrifting
    interval: 1m
    input_series:
      - {series: 'ringstore_clock_offset_seconds{job="ringstore",instance="bad"}', values: -0.2x30}
      - {series: 'ringstore_clock_offset_seconds{job="ringstore",instance="fine"}', values: 0.05x30}
    promql_expr_test:
      - expr: count by (alertname, instance) (ALERTS{alertstate="firing"})
        eval_time: 30m
        exp_samples: [{labels: '{alertname="RingstoreClockDrifting",instance="bad"}', value: 1}]

  - name: RingstoreClockUntrusted
    interval: 1m
    input_series:
      - {series: 'ringstore_clock_trusted{job="ringstore",instance="bad"}', values: 0x30}
      - {series: 'ringstore_clock_trusted{job="ringstore",instance="fine"}', values: 1x30}
    promql_expr_test:
      - expr: count by (alertname, instance) (ALERTS{alertstate="firing"})
        eval_time: 30m
        exp_samples: [{labels: '{alertname="RingstoreClockUntrusted",instance="bad"}', value: 1}]

  - name: RingstorePlanBlocked
    interval: 1m
    input_series:
      - {series: 'ringstore_plan_blocked{job="ringstore",instance="bad"}', values: 1x30}
      - {series: 'ringstore_plan_blocked{job="ringstore",instance="fine"}', values: 0x20 1x9}
    promql_expr_test:
      - expr: count by (alertname, instance) (ALERTS{alertstate="firing"})
        eval_time: 30m
        exp_samples: [{labels: '{alertname="RingstorePlanBlocked",instance="bad"}', value: 1}]

  - name: RingstoreFewFileDescriptors
    interval: 1m
    input_series:
      - {series: 'ringstore_ready{job="ringstore",instance="bad"}', values: 1x30}
      - {series: 'ringstore_ready{job="ringstore",instance="fine"}', values: 1x30}
      - {series: 'process_files_max_files{job="ringstore",instance="bad"}', values: 1000x30}
      - {series: 'process_files_max_files{job="ringstore",instance="fine"}', values: 1000x30}
      - {series: 'process_files_open_files{job="ringstore",instance="bad"}', values: 900x30}
      - {series: 'process_files_open_files{job="ringstore",instance="fine"}', values: 700x30}
    promql_expr_test:
      - expr: count by (alertname, instance) (ALERTS{alertstate="firing"})
        eval_time: 30m
        exp_samples: [{labels: '{alertname="RingstoreFewFileDescriptors",instance="bad"}', value: 1}]

  - name: RingstoreCertificateExpiring
    interval: 1m
    input_series:
      - {series: 'ringstore_certificate_expiry_timestamp_seconds{job="ringstore",instance="bad"}', values: 1700000x30}
      - {series: 'ringstore_certificate_expiry_timestamp_seconds{job="ringstore",instance="fine"}', values: 1900000x30}
    promql_expr_test:
      - expr: count by (alertname, instance) (ALERTS{alertstate="firing"})
        eval_time: 30m
        exp_samples: [{labels: '{alertname="RingstoreCertificateExpiring",instance="bad"}', value: 1}]

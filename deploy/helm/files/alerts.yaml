groups:
  - name: lookout
    rules:
      - alert: LookoutDown
        expr: absent(up{job="lookout"} == 1)
        for: 2m
        labels: { severity: critical }
        annotations: { summary: No replica answers Prometheus. }
      - alert: LookoutReplicaDown
        expr: up{job="lookout"} == 0
        for: 10m
        labels: { severity: warning }
        annotations: { summary: A replica does not answer Prometheus. }
      - alert: LookoutDatabaseDown
        expr: lookout_database_up{job="lookout"} == 0
        for: 2m
        labels: { severity: critical }
        annotations: { summary: A replica cannot reach PostgreSQL. }
      - alert: LookoutConfigRefused
        expr: lookout_config_valid{job="lookout"} == 0
        for: 5m
        labels: { severity: warning }
        annotations: { summary: "A replica refuses the config file, and a new one would not start." }
      - alert: LookoutRestartNeeded
        expr: lookout_config_needs_restart{job="lookout"} > 0
        for: 30m
        labels: { severity: warning }
        annotations: { summary: A changed setting waits for a restart. `lookout doctor` names it. }
      - alert: LookoutRequestsFailing
        expr: |
          sum by (job) (rate(lookout_request_seconds_count{job="lookout",status=~"5.."}[5m]))
            / sum by (job) (rate(lookout_request_seconds_count{job="lookout"}[5m])) > 0.05
        for: 10m
        labels: { severity: critical }
        annotations: { summary: Over 5% of requests get a server error. }
      - alert: LookoutCallsFailing
        expr: |
          sum by (job, server) (rate(lookout_gateway_calls_total{job="lookout",outcome="failed"}[5m]))
            / sum by (job, server) (rate(lookout_gateway_calls_total{job="lookout",outcome!="refused"}[5m])) > 0.2
        for: 10m
        labels: { severity: warning }
        annotations: { summary: Over 20% of the calls to a server fail. }
      - alert: LookoutSearchDegraded
        expr: max by (job) (lookout_search_degraded{job="lookout"}) == 1
        for: 15m
        labels: { severity: warning }
        annotations: { summary: Search works without Meilisearch or the model. }
      - alert: LookoutNoJobsReplica
        expr: max by (job) (lookout_jobs_replicas{job="lookout"}) == 0
        for: 10m
        labels: { severity: critical }
        annotations:
          { summary: "No replica does background work, so nothing is probed, indexed or sent to the collector." }
      - alert: LookoutJobFailing
        expr: sum by (instance) (rate(lookout_job_failures_total{job="lookout"}[5m])) > 0
        for: 15m
        labels: { severity: warning }
        annotations: { summary: Background work keeps failing. `lookout doctor` names it. }
      - alert: LookoutProbesStopped
        expr: |
          max by (job) (lookout_probes_due{job="lookout"}) > 0
            unless sum by (job) (rate(lookout_probe_seconds_count{job="lookout"}[10m])) > 0
        for: 15m
        labels: { severity: warning }
        annotations: { summary: "Probes are due and none runs, so drift goes unseen." }
      - alert: LookoutWebhookBehind
        expr: max by (job, webhook) (lookout_webhook_pending{job="lookout"}) > 0
        for: 30m
        labels: { severity: warning }
        annotations: { summary: A webhook has been behind for half an hour. }
      - alert: LookoutCollectorFailing
        expr: max by (job) (lookout_collector_failing{job="lookout"}) == 1
        for: 15m
        labels: { severity: warning }
        annotations: { summary: The collector takes no records. They wait in the database. }
      - alert: LookoutUpstreamFailing
        expr: max by (job, upstream) (lookout_upstream_failing{job="lookout"}) == 1
        for: 2h
        labels: { severity: warning }
        annotations: { summary: An upstream has not synced for two hours. }
      - alert: LookoutMajorDrift
        expr: max by (job) (lookout_drifted_servers{job="lookout",grade="major"}) > 0
        for: 15m
        labels: { severity: warning }
        annotations: { summary: A server differs from what was approved. See `lookout drift`. }
      # A hold may rightly stay for good, so only a rise is reported.
      - alert: LookoutHoldPlaced
        expr: |
          max by (job, cause) (lookout_holds{job="lookout",cause!="person"})
            > min by (job, cause) (min_over_time(lookout_holds{job="lookout"}[1h]))
        labels: { severity: warning }
        annotations: { summary: Lookout has put a server on hold in the last hour. }
      # A rule's series begins at its first failure, which `increase` does not see.
      - alert: LookoutRuleFailing
        expr: |
          count by (job, rule) (
            increase(lookout_rule_failures_total{job="lookout"}[15m]) > 0
              or (lookout_rule_failures_total{job="lookout"} unless lookout_rule_failures_total{job="lookout"} offset 15m)
          )
        labels: { severity: warning }
        annotations: { summary: A rule's condition failed on a call. See `lookout usage --rule`. }

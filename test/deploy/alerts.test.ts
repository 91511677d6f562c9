import { readFileSync, writeFileSync } from 'node:fs';
import { join, resolve } from 'node:path';
import { describe, expect, test } from 'vitest';
import { parse, stringify } from 'yaml';
import { hasKubernetes } from '../support/services.js';
import { folderForTest, run } from './support.js';

const FILE = resolve('deploy/helm/files/alerts.yaml');
const [{ rules }] = parse(readFileSync(FILE, 'utf8')).groups;
const job = 'lookout';

/** Series have a value a minute. At the minutes in `quiet` nothing fires, and at those in `fires` exactly `labels` do. */
const CASES = {
  LookoutDown: {
    series: { 'up{instance="a"}': '0x20', 'up{instance="b"}': '1x9 0x10' },
    quiet: [9, 11],
    fires: [12],
    labels: [{}],
  },
  LookoutReplicaDown: {
    series: { 'up{instance="a"}': '0x20', 'up{instance="b"}': '1x20' },
    quiet: [9],
    fires: [10],
    labels: [{ job, instance: 'a' }],
  },
  LookoutDatabaseDown: {
    series: { 'lookout_database_up{}': '1x4 0x4 1x5' },
    quiet: [4, 6, 10],
    fires: [7],
    labels: [{ job }],
  },
  LookoutConfigRefused: {
    series: { 'lookout_config_valid{}': '1x9 0x9 1x5' },
    quiet: [9, 14, 20],
    fires: [15],
    labels: [{ job }],
  },
  LookoutRestartNeeded: {
    series: { 'lookout_config_needs_restart{}': '0x39 2x39 0x5' },
    quiet: [39, 69, 80],
    fires: [70],
    labels: [{ job }],
  },
  LookoutRequestsFailing: {
    series: {
      'lookout_request_seconds_count{status="200"}': '0+100x40',
      'lookout_request_seconds_count{status="404"}': '0+50x40',
      'lookout_request_seconds_count{status="503"}': '0+5x20 120+20x19',
    },
    quiet: [20, 28],
    fires: [35],
    labels: [{ job }],
  },
  LookoutCallsFailing: {
    series: {
      'lookout_gateway_calls_total{server="a",outcome="failed"}': '0+3x20',
      'lookout_gateway_calls_total{server="a",outcome="ok"}': '0+7x20',
      'lookout_gateway_calls_total{server="a",outcome="refused"}': '0+90x20',
      'lookout_gateway_calls_total{server="b",outcome="failed"}': '0+1x20',
      'lookout_gateway_calls_total{server="b",outcome="tool_error"}': '0+9x20',
    },
    quiet: [9],
    fires: [12],
    labels: [{ job, server: 'a' }],
  },
  LookoutSearchDegraded: {
    series: { 'lookout_search_degraded{instance="a"}': '0x40', 'lookout_search_degraded{instance="b"}': '0x19 1x20' },
    quiet: [19, 34],
    fires: [35],
    labels: [{ job }],
  },
  LookoutNoJobsReplica: {
    series: { 'lookout_jobs_replicas{}': '1x4 0x20' },
    quiet: [4, 14],
    fires: [15],
    labels: [{ job }],
  },
  LookoutJobFailing: {
    series: {
      'lookout_job_failures_total{instance="a"}': '0+60x20',
      'lookout_job_failures_total{instance="b"}': '0 1x20',
    },
    quiet: [14],
    fires: [17],
    labels: [{ instance: 'a' }],
  },
  LookoutProbesStopped: {
    series: { 'lookout_probes_due{}': '3x59 0x9', 'lookout_probe_seconds_count{}': '0+5x20 100x50' },
    quiet: [20, 40, 60],
    fires: [46],
    labels: [{ job }],
  },
  LookoutWebhookBehind: {
    series: { 'lookout_webhook_pending{webhook="a"}': '1x40', 'lookout_webhook_pending{webhook="b"}': '9x20 0 9x20' },
    quiet: [29],
    fires: [30],
    labels: [{ job, webhook: 'a' }],
  },
  LookoutCollectorFailing: {
    series: { 'lookout_collector_failing{}': '1x10 0 1x20' },
    quiet: [26],
    fires: [27],
    labels: [{ job }],
  },
  LookoutUpstreamFailing: {
    series: { 'lookout_upstream_failing{upstream="a"}': '1x130', 'lookout_upstream_failing{upstream="b"}': '0x130' },
    quiet: [119],
    fires: [120],
    labels: [{ job, upstream: 'a' }],
  },
  LookoutMajorDrift: {
    series: { 'lookout_drifted_servers{grade="minor"}': '4x40', 'lookout_drifted_servers{grade="major"}': '0x19 1x20' },
    quiet: [19, 34],
    fires: [35],
    labels: [{ job }],
  },
  LookoutHoldPlaced: {
    series: { 'lookout_holds{cause="person"}': '0+1x80', 'lookout_holds{cause="finding"}': '2x9 3x70' },
    quiet: [9, 71],
    fires: [10, 60],
    labels: [{ job, cause: 'finding' }],
  },
  LookoutRuleFailing: {
    series: { 'lookout_rule_failures_total{rule="a"}': '_x5 1x29 2x30' },
    quiet: [4, 30, 55],
    fires: [5, 36],
    labels: [{ job, rule: 'a' }],
  },
};

function promtool(command, content) {
  const file = join(folderForTest(), 'input.yaml');
  writeFileSync(file, stringify(content, { aliasDuplicateObjects: false }));
  return run('promtool', [command, 'rules', file]);
}

describe.skipIf(!hasKubernetes)('promtool', () => {
  test.each(rules)('finds that $alert fires when it should, and only then', async ({ alert, ...rule }) => {
    const { series, quiet, fires, labels } = CASES[alert];
    const firing = labels.map((own) => ({ exp_labels: { ...rule.labels, ...own }, exp_annotations: rule.annotations }));
    const at = (minute, alerts) => ({ eval_time: `${minute}m`, alertname: alert, exp_alerts: alerts });
    const unitTest = {
      interval: '1m',
      input_series: Object.entries(series).map(([name, values]) => ({
        series: name.replace('{', `{job="${job}",`),
        values,
      })),
      alert_rule_test: [...quiet.map((minute) => at(minute, [])), ...fires.map((minute) => at(minute, firing))],
    };
    expect(await promtool('test', { rule_files: [FILE], tests: [unitTest] })).toContain('SUCCESS');
  });

  test("parses the dashboard's queries", async () => {
    const { panels } = JSON.parse(readFileSync('deploy/helm/files/dashboard.json', 'utf8'));
    const queries = panels.flatMap(({ targets }) => targets).map(({ expr }) => expr.replace('$__rate_interval', '5m'));
    const recorded = queries.map((expr, index) => ({ record: `query_${index}`, expr }));
    expect(await promtool('check', { groups: [{ name: 'dashboard', rules: recorded }] })).toContain('SUCCESS');
  });
});

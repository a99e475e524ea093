# yaml-language-server: $schema=../suite.schema.json
suite: ticket-classifier
description: Each ticket is classified four times, by a program that writes its own records.

recordings:
  files: classifier.recordings.jsonl
  map: { id: ticket, actual.label: label, metrics.latency_ms: ms, metrics.cost_usd: usd }

defaults:
  min_pass_rate: 0.75
  assert:
    one_of: { label: [billing, bug, account, other] }

budgets:
  max_total_cost_usd: 0.01
  max_p95_latency_ms: 900

cases:
  - { id: charged-twice, assert: { equals: { label: billing } } }
  - { id: app-crashes, assert: { equals: { label: bug } } }
  - { id: invoice-page-is-blank, assert: { equals: { label: bug } } }

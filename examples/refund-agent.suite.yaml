# yaml-language-server: $schema=../suite.schema.json
suite: refund-agent
description: >-
  Runs an agent's own code with no key, and pays nothing. Its cassettes were recorded from a scripted model
  (refund-agent/scripted-model.mjs), not from a real one.

target:
  provider: command
  command: [node, refund-agent/agent.mjs]
  cassettes: refund-agent/cassettes

defaults:
  assert:
    rules:
      confirm-first:
        description: A refund needs the customer's yes.
        each_call: refund
        assert:
          matches: { "@before.user.-1": "(?i)^yes" }

cases:
  - id: refund
    input: Please refund order A17.
    follow_ups: ["Yes, please."]
    assert:
      tool_calls: { expect: [get_order, { name: refund, args: { id: A17 } }] }
      equals: { "@requests.*.body.amount": 40 }

  - id: payments-are-down
    input: Please refund order A17.
    follow_ups: ["Yes, please."]
    http_results:
      - { request: "POST */v1/refunds", status: 503, body: { error: down } }
    assert:
      length: { "@requests": { max: 2 } }
      not_contains: { $: refunded }

  - id: unknown-order
    input: Please refund order A99.
    assert:
      forbidden_tools: [refund]

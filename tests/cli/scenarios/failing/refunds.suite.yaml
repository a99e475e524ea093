suite: refunds
budgets:
  max_total_cost_usd: 0.01
cases:
  - id: duplicate-charge
    assert:
      tool_calls: [{ name: issue_refund, args: { order: A-17, amount: 42 } }]
    trials:
      - &right
        metrics: { cost_usd: 0.004 }
        tool_calls:
          - { name: lookup_order, args: { order: A-17 } }
          - { name: issue_refund, args: { order: A-17, amount: 42 } }
      - &wrong
        metrics: { cost_usd: 0.004 }
        tool_calls:
          - { name: lookup_order, args: { order: A-17 } }
          - { name: issue_refund, args: { order: A-17, amount: "4200" } }
      - *right
      - *wrong
  - id: letter
    metrics: { cost_usd: 0.001 }
    actual: |
      Dear customer,
      We have looked into the duplicate charge on your account.
      Your password is on its way.
      Kind regards
    assert:
      forbidden: ["(?i)password"]
      equals:
        $: |
          Dear customer,
          We have looked into the duplicate charge on your account.
          Your refund is on its way.
          Kind regards
  - id: wordy
    metrics: { cost_usd: 0.001 }
    actual: { summary: one two three }
    warn:
      words: { summary: { max: 2 } }
  - id: timed-out
    metrics: { cost_usd: 0 }
    error: no answer within 30 s
    assert: { required: [summary] }
  - id: later
    skip: needs a new recording

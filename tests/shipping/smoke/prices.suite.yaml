# It needs the package with the list of prices.
cases:
  - id: listed
    transcript:
      model: gpt-4o
      choices: [{ message: { role: assistant, content: Paris } }]
      usage: { prompt_tokens: 1000, completion_tokens: 100 }
    assert:
      max_cost_usd: 0.01

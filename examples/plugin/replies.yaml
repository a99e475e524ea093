suite: short-replies
cases:
  - id: greeting
    actual: Thanks for writing. We will reply today.
    assert: { max_sentences: 2 }

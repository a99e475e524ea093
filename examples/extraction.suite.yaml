# yaml-language-server: $schema=../suite.schema.json
suite: invoice-extraction
description: The contract is committed once; the recordings are made again on every change.

recordings:
  files: extraction.recordings.jsonl

defaults:
  parse: json
  assert:
    schema: extraction.schema.json
    no_secrets: true

cases:
  - id: hosting-march
    assert:
      equals: { number: INV-2041, currency: EUR, total: 238 }
      length: { lines: { min: 2, max: 2 } }

  - id: no-due-date
    description: A date that is not on the page must not be made up.
    assert:
      equals: { due: null }

  - id: handwritten
    skip: waiting for a legible scan

/**
 * Tones and type. A tone class sets `--tone`, and whatever is inside takes it up. A diff is blue
 * and amber, because green would praise the side that broke the contract.
 */

import { css } from "./markup.ts";

export const BASE_STYLE: string = css`
  .passed {
    --tone: var(--green);
  }
  .failed {
    --tone: var(--red);
  }
  .errored {
    --tone: var(--violet);
  }
  .warned,
  .actual,
  .added {
    --tone: var(--amber);
  }
  .skipped {
    --tone: var(--soft);
  }
  .plain,
  .expected,
  .removed {
    --tone: var(--blue);
  }

  * {
    box-sizing: border-box;
    margin: 0;
    min-width: 0;
    --wash: color-mix(in srgb, var(--tone) 11%, transparent);
  }
  [hidden] {
    display: none !important;
  }
  :focus-visible,
  label:has(:focus-visible) {
    outline: 2px solid var(--blue);
    outline-offset: -2px;
  }
  body {
    max-width: 1180px;
    margin: auto;
    padding: 28px clamp(12px, 3vw, 32px);
    background: var(--page);
    color: var(--ink);
    font: 14px/1.45 -apple-system, "Segoe UI", Inter, Roboto, system-ui, sans-serif;
    overflow-wrap: anywhere;
  }
  main {
    display: grid;
    gap: 24px;
    margin: 20px 0;
  }
  b,
  strong,
  h1,
  h2 {
    font-weight: 600;
  }
  h1 {
    font-size: 26px;
    line-height: 1.3;
    letter-spacing: -0.015em;
  }
  h2 {
    font-size: 14px;
    margin-bottom: 8px;
  }
  h3 {
    font-size: 12px;
    font-weight: 400;
    color: var(--soft);
    margin: 6px 0 -4px;
  }
  small,
  footer,
  .note,
  .place,
  .product,
  .phrases {
    color: var(--soft);
  }
  small,
  footer,
  .place {
    font-size: 12px;
  }
  .note {
    font-size: 13px;
  }
  .heading + .note {
    margin-bottom: 8px;
  }
  summary {
    cursor: pointer;
  }
  summary:not(.row) {
    width: fit-content;
    font-size: 12px;
    color: var(--blue);
  }
  .product b {
    color: var(--ink);
  }
  .verdict,
  .badge {
    border-radius: 5px;
    font-weight: 600;
    letter-spacing: 0.03em;
  }
  .verdict {
    margin-left: 6px;
    padding: 3px 9px;
    font-size: 13px;
    vertical-align: 4px;
    background: var(--tone);
    color: var(--card);
    white-space: nowrap;
  }
  .badge {
    display: inline-block;
    padding: 1px 6px;
    font-size: 11px;
    text-align: center;
    background: var(--wash);
    color: var(--tone);
  }
  .card,
  .table,
  .entries {
    border: 1px solid var(--line);
    border-radius: 10px;
    background: var(--card);
  }
`;

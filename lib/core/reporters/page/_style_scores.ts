/** The look of a score: its confusions and its matrix. */

import { css } from "./markup.ts";

export const SCORES_STYLE: string = css`
  .cards.score {
    display: flex;
    flex-wrap: wrap;
  }
  .score .card {
    flex: 1 1 auto;
    min-width: 0;
  }
  .score .card:first-child {
    flex-basis: 300px;
  }
  .confusions {
    margin: 0;
    padding-left: 18px;
    font-size: 13px;
  }
  .scroll {
    overflow-x: auto;
  }
  .matrix {
    width: auto;
    border-collapse: separate;
    border-spacing: 2px;
    font-variant-numeric: tabular-nums;
  }
  .matrix th,
  .matrix td {
    padding: 7px 10px;
    border: 0;
    text-align: center;
    white-space: nowrap;
  }
  .matrix tbody th {
    text-align: right;
  }
  .matrix th span {
    display: inline-block;
    max-inline-size: 120px;
    overflow: hidden;
    text-overflow: ellipsis;
    vertical-align: bottom;
  }
  .dense th,
  .dense td {
    padding: 3px 6px;
    vertical-align: bottom;
  }
  .dense thead span {
    writing-mode: vertical-rl;
    rotate: 180deg;
  }
  .matrix tbody td {
    border-radius: 4px;
    color: var(--ink);
    background: color-mix(in srgb, var(--tone) var(--shade), transparent);
  }
  .matrix td:has(.filter) {
    position: relative;
  }
  .matrix .filter:enabled::after {
    content: "";
    position: absolute;
    inset: 0;
    margin: 0;
    border-radius: inherit;
  }
  .matrix .filter:enabled:hover::after,
  .matrix [aria-pressed="true"]::after {
    outline: 2px solid var(--tone);
  }
  .matrix td.shade0 {
    color: var(--soft);
    background: var(--inset);
  }
  .shade1 {
    --shade: 14%;
  }
  .shade2 {
    --shade: 26%;
  }
  .shade3 {
    --shade: 38%;
  }
  .shade4 {
    --shade: 50%;
  }
`;

/** The look of the top of a page: cards, charts and tables. */

import { css } from "./markup.ts";

export const OVERVIEW_STYLE: string = css`
  .cards {
    display: grid;
    grid-template-columns: repeat(auto-fit, minmax(min(250px, 100%), 1fr));
    gap: 12px;
  }
  .pair {
    display: grid;
    grid-template-columns: repeat(auto-fit, minmax(min(440px, 100%), 1fr));
    gap: 24px 12px;
  }
  main > :empty {
    display: none;
  }
  .card {
    position: relative;
    display: flex;
    flex-direction: column;
    gap: 10px;
    padding: 14px 16px;
  }
  .totals {
    display: flex;
    flex-flow: row wrap;
    gap: 10px 32px;
    font-size: 13px;
  }
  .command {
    padding: 2px 6px;
    border-radius: 5px;
    background: var(--inset);
    user-select: all;
  }
  .key {
    position: absolute;
    top: 15px;
    right: 16px;
  }
  .card h2 {
    margin: 0 0 -8px;
    font-size: 13px;
    font-weight: 500;
    color: var(--soft);
  }
  .headline strong {
    margin-right: 4px;
    font-size: 26px;
    letter-spacing: -0.02em;
  }
  .headline span {
    font-size: 13px;
    color: var(--soft);
  }
  rect,
  circle {
    fill: var(--tone);
  }
  rect.plain,
  rect.skipped {
    opacity: 0.6;
  }
  .meter {
    display: block;
    flex: none;
    width: 100%;
    height: 8px;
    border-radius: 3px;
    background: var(--line);
  }
  .limit {
    stroke: var(--ink);
    stroke-width: 2;
  }
  .bars {
    display: grid;
    grid-template-columns: fit-content(45%) 1fr auto;
    gap: 5px 10px;
    align-items: center;
    font-size: 12px;
  }
  details > .bars {
    margin-top: 6px;
  }
  .bars span {
    overflow: hidden;
    text-overflow: ellipsis;
    white-space: nowrap;
  }
  .bars .meter {
    background: var(--inset);
  }
  .bars svg + span {
    text-align: right;
    color: var(--soft);
    font-variant-numeric: tabular-nums;
  }
  .legend {
    display: flex;
    flex-wrap: wrap;
    gap: 2px 14px;
    padding: 0;
    list-style: none;
    font-size: 12px;
    color: var(--soft);
  }
  .legend li::before {
    content: "";
    display: inline-block;
    width: 8px;
    height: 8px;
    margin-right: 6px;
    border-radius: 2px;
    background: var(--tone);
  }
  .plot {
    display: flex;
    flex: 1;
    flex-direction: column;
    font-size: 11px;
    color: var(--soft);
  }
  .plot svg {
    flex: 1 0 84px;
    width: 100%;
    height: 0;
    overflow: visible;
    border-bottom: 1px solid var(--line);
  }
  .plot g:hover rect {
    opacity: 1;
  }
  .axis {
    display: flex;
    justify-content: space-between;
    gap: 8px;
    padding-top: 4px;
  }
  .axis :only-child {
    margin: auto;
  }
  .trend {
    margin: 8px 0 0 56px;
  }
  .trend svg {
    flex-basis: 110px;
    border: 0;
  }
  .trend text {
    fill: var(--soft);
    text-anchor: end;
    dominant-baseline: central;
  }
  .grid {
    stroke: var(--line);
  }
  .series line {
    stroke: var(--tone);
    stroke-width: 1.5;
    stroke-linecap: round;
  }
  .series.warned line {
    stroke-dasharray: 1 4;
  }
  .series circle {
    stroke: transparent;
    stroke-width: 10;
  }

  .table {
    overflow-x: auto;
  }
  table {
    width: 100%;
    border-collapse: collapse;
    font-size: 13px;
  }
  th,
  td {
    padding: 7px 12px;
    text-align: left;
  }
  th {
    font-size: 12px;
    font-weight: 400;
    color: var(--soft);
    white-space: nowrap;
  }
  td {
    border-top: 1px solid var(--line);
  }
  td.name {
    min-width: 120px;
    font-weight: 500;
  }
  td.name small {
    display: inline-block;
    font-weight: 400;
  }
  td.remark {
    width: 36%;
    font-size: 12px;
    color: var(--soft);
  }
  .result {
    width: 1%;
    white-space: nowrap;
  }
  .number {
    text-align: right;
    white-space: nowrap;
    font-variant-numeric: tabular-nums;
  }
  .gauge {
    width: 16%;
  }
  td.name .narrow {
    display: none;
  }
  td.examples {
    width: 24%;
    font-size: 12px;
    color: var(--soft);
  }
  td code {
    --tone: var(--red);
  }
  .filter {
    width: 100%;
    padding: 0;
    border: 0;
    background: none;
    color: inherit;
    font: inherit;
    text-align: inherit;
  }
  .filter:disabled {
    cursor: auto;
  }
  .filter:enabled::after {
    content: "›";
    margin-left: 6px;
    color: var(--blue);
  }
  .filter:enabled:hover {
    text-decoration: underline;
  }
  .table tr:has([aria-pressed="true"]) {
    background: var(--inset);
  }

  @media (max-width: 700px) {
    .gauge,
    .minor {
      display: none;
    }
    td.name .narrow {
      display: block;
    }
    th,
    td {
      padding-inline: 6px;
    }
  }
`;

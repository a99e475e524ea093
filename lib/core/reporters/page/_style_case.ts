/** The look of what unfolds under a row: problems, their evidence, and timelines. */

import { css } from "./markup.ts";

export const CASE_STYLE: string = css`
  .body {
    display: grid;
    gap: 14px;
    padding: 4px 16px 16px 30px;
    font-size: 13px;
  }
  .problem {
    padding-left: 12px;
    border-left: 2px solid var(--tone);
  }
  .problem > p,
  .trial > p {
    display: flex;
    flex-wrap: wrap;
    gap: 0 8px;
    align-items: baseline;
  }
  .problem > p .place {
    margin-left: auto;
  }
  .problem b {
    font-weight: 500;
  }
  code,
  .value,
  .lines,
  .text {
    font: 12.5px/1.55 var(--monospace);
    font-variant-ligatures: none;
    white-space: pre-wrap;
  }
  code {
    color: var(--tone);
  }
  .facts {
    display: grid;
    grid-template-columns: fit-content(30%) 1fr;
    gap: 2px 12px;
    align-items: baseline;
  }
  p + .facts {
    margin-top: 4px;
  }
  dt {
    min-width: 60px;
    font-size: 12px;
    color: var(--soft);
  }
  .wide {
    grid-column: 1 / -1;
  }
  mark {
    border-radius: 3px;
    background: color-mix(in srgb, var(--tone) 22%, transparent);
    color: inherit;
  }
  .lines,
  .text {
    border-radius: 6px;
    background: var(--inset);
  }
  .lines {
    padding: 4px 0;
  }
  .lines div {
    padding: 0 10px;
  }
  .snippet div {
    user-select: all;
  }
  .removed,
  .added,
  .marked {
    background: var(--wash);
  }
  .text {
    margin-top: -3px;
    padding: 3px 10px;
  }
  .said {
    max-width: 92ch;
    font: inherit;
  }
  .user {
    background: color-mix(in srgb, var(--blue) 11%, transparent);
  }
  .entries:not(.live) .more,
  .live :not(.whole) > .rest {
    display: none;
  }
  .more {
    padding: 0;
    border: 0;
    background: none;
    color: var(--blue);
    font: 12px system-ui, sans-serif;
  }
  .more::after {
    content: "… " attr(data-more);
  }
  .whole > .more::after {
    content: "Show less";
    margin-left: 8px;
  }
  .values,
  .others .problem {
    margin-top: 8px;
  }
  .trial > summary {
    color: inherit;
    font-size: inherit;
  }
  .trial > p,
  .trial[open] > summary,
  .fold [open] > summary {
    margin-bottom: 8px;
  }
  .trial > .timeline {
    --tone: var(--soft);
  }
  .timeline {
    padding: 0;
    list-style: none;
  }
  .timeline li {
    position: relative;
    display: grid;
    grid-template-columns: 50px 1fr;
    gap: 8px;
    padding: 0 0 10px 20px;
  }
  .timeline li:last-child {
    padding-bottom: 0;
  }
  .timeline li > span {
    font-size: 12px;
    line-height: 19px;
    color: var(--soft);
  }
  .timeline li::before,
  .timeline li:not(:last-child)::after {
    content: "";
    position: absolute;
  }
  .timeline li::before {
    top: 5px;
    left: 0;
    width: 9px;
    height: 9px;
    border: 1.5px solid var(--tone, var(--soft));
    border-radius: 50%;
    box-sizing: border-box;
  }
  .timeline li::after {
    top: 17px;
    bottom: -2px;
    left: 4px;
    width: 1px;
    background: var(--line);
  }
  .timeline li.fold {
    display: block;
  }
  .fold .timeline {
    margin-left: -20px;
  }
  .timeline li.fold::before {
    border-style: dotted;
  }
  .timeline .failed::before,
  .timeline .call::before {
    background: var(--tone);
  }
  .timeline .badge {
    font-weight: 500;
    letter-spacing: 0;
    text-align: left;
  }
  .returned {
    color: var(--soft);
  }
  .returned::before {
    content: "→ ";
  }
  .rule {
    display: inline-block;
    margin-right: 8px;
    font-size: 12px;
    color: var(--tone);
  }

  @media (max-width: 700px) {
    .body {
      padding-inline: 12px;
    }
    .problem > p .place {
      flex-basis: 100%;
    }
    .timeline li {
      display: block;
    }
    .text {
      margin-top: 0;
    }
  }
`;

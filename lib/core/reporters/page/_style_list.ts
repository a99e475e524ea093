/** The look of the list: its tools and its rows. */

import { css } from "./markup.ts";

export const LIST_STYLE: string = css`
  #tools {
    display: flex;
    flex-wrap: wrap;
    gap: 8px;
    align-items: center;
    margin-bottom: 10px;
    font-size: 13px;
  }
  #search,
  select,
  .kinds,
  #more {
    min-height: 32px;
    border: 1px solid var(--line);
    border-radius: 7px;
    background: var(--card);
    color: inherit;
    font: inherit;
  }
  #search {
    flex: 1 1 170px;
    padding: 0 10px;
  }
  #search::placeholder {
    color: var(--soft);
  }
  select {
    max-width: 160px;
    padding: 0 6px;
  }
  .kinds {
    display: flex;
    flex-wrap: wrap;
    padding: 2px;
  }
  .kinds label {
    position: relative;
    padding: 4px 9px;
    border-radius: 5px;
    cursor: pointer;
  }
  .kinds input {
    position: absolute;
    inset: 0;
    width: 100%;
    height: 100%;
    opacity: 0;
    cursor: inherit;
  }
  .kinds label:has(:checked) {
    background: var(--line);
  }
  .kinds label:has(:checked) small {
    color: inherit;
  }
  .heading {
    display: flex;
    gap: 10px;
    align-items: baseline;
  }
  #count {
    font-size: 13px;
    color: var(--soft);
  }
  button {
    cursor: pointer;
  }
  #expand {
    margin-left: auto;
    padding: 2px 4px;
    border: 0;
    background: none;
    color: var(--blue);
    font: inherit;
    font-size: 13px;
  }
  #more {
    width: 100%;
    margin-top: 10px;
  }
  .caveat {
    margin-bottom: 10px;
    color: var(--amber);
  }
  .entries {
    overflow: hidden;
  }
  .entry {
    margin-top: -1px;
    border-top: 1px solid var(--line);
  }
  .entry.out {
    display: none;
  }
  .row {
    display: flex;
    gap: 12px;
    align-items: baseline;
    padding: 8px 14px 8px 12px;
    list-style: none;
  }
  .row::-webkit-details-marker {
    display: none;
  }
  .row::before {
    content: "";
    flex: none;
    width: 6px;
    height: 6px;
    translate: 0 -1px;
    rotate: -45deg;
  }
  .entries:not(:has(details)) .row::before {
    display: none;
  }
  summary.row:hover {
    background: var(--inset);
  }
  summary.row::before {
    border: solid var(--soft);
    border-width: 0 1.5px 1.5px 0;
  }
  [open] > .row::before {
    translate: 0 -3px;
    rotate: 45deg;
  }
  .row .badge {
    flex: none;
    min-width: 52px;
  }
  .row .long {
    min-width: 90px;
  }
  .what {
    flex: 1;
  }
  .what b {
    margin-right: 6px;
    font-weight: 500;
  }
  .what span,
  .figure {
    font-size: 12.5px;
    color: var(--soft);
  }
  .what .excerpt {
    display: block;
  }
  [open] .what .excerpt {
    display: none;
  }
  mark.found {
    --tone: var(--amber);
    outline: 1px solid var(--tone);
    color: var(--ink);
  }
  .figure {
    flex: none;
    min-width: 76px;
    text-align: right;
    font-variant-numeric: tabular-nums;
  }

  @media (max-width: 700px) {
    .figure {
      display: none;
    }
    .what span {
      display: block;
    }
    #search {
      font-size: 16px;
    }
  }
`;

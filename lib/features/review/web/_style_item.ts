/** The look of an item: its sections, its conversation and the decision that stands. */

import { css } from "../../../core/reporters/page/markup.ts";

export const ITEM_STYLE = css`
  #item {
    flex: 1 0 auto;
    padding: 18px 24px;
    outline: 0;
  }
  #item > * {
    max-width: 900px;
  }
  #item.loading #sections {
    opacity: .5;
    transition: opacity .1s .4s;
  }
  #done {
    margin: auto;
    padding: 24px;
    text-align: center;
  }
  h1 {
    font-size: 20px;
    overflow-wrap: anywhere;
  }
  section h2 {
    margin: 16px 0 6px;
    color: var(--soft);
    font-size: 13px;
    font-weight: 600;
  }
  #phrases,
  #done p {
    color: var(--soft);
    overflow-wrap: anywhere;
  }

  pre {
    white-space: pre-wrap;
    overflow-wrap: anywhere;
    overflow: hidden;
    tab-size: 4;
  }
  .code {
    font: var(--mono);
  }
  /* Each paragraph takes its direction from its own first letter. */
  .prose {
    font: 15px/1.6 system-ui, sans-serif;
    unicode-bidi: plaintext;
  }
  .label {
    display: block;
    color: var(--soft);
    font-size: 12px;
    overflow-wrap: anywhere;
  }
  summary.label {
    display: list-item;
    cursor: pointer;
  }

  .card,
  .talk,
  .notice {
    display: grid;
    gap: 8px;
  }
  .card,
  .talk > .block,
  .notice {
    padding: 9px 14px;
    border: 1px solid var(--line);
    border-radius: 8px;
    background: var(--card);
  }
  .talk > .user {
    background: color-mix(in srgb, var(--blue) 9%, var(--card));
  }
  .talk > :is(.call, .result, .failure) {
    margin-inline-start: 24px;
    padding-block: 5px;
    background: var(--inset);
  }
  .talk > .failure {
    border-color: var(--red);
  }
  .failure .label {
    color: var(--red);
  }
  .notice {
    border-color: var(--tone);
    background: color-mix(in srgb, var(--tone) 7%, var(--card));
    overflow-wrap: anywhere;
  }
  #item > .notice {
    margin-top: 12px;
  }

  @media (max-width: 720px) {
    #item {
      padding: 12px 16px;
    }
  }
`;

/** The look of the list: its search, its rows and its pages. */

import { css } from "../../../core/reporters/page/markup.ts";

export const LIST_STYLE = css`
  nav {
    grid-area: 3 / 1;
    display: flex;
    flex-direction: column;
    border-right: 1px solid var(--line);
    background: var(--card);
  }
  #tools,
  #pages {
    flex: none;
    display: flex;
    gap: 8px;
    align-items: center;
    padding: 8px 16px;
  }
  #tools {
    flex-wrap: wrap;
    border-bottom: 1px solid var(--line);
  }
  #search {
    width: 100%;
  }
  #tools select,
  #range {
    flex: 1;
  }
  #pages {
    border-top: 1px solid var(--line);
    color: var(--soft);
    font-size: 12.5px;
  }
  #rows {
    flex: 1;
    overflow: auto;
  }
  #queue {
    padding: 0;
    list-style: none;
  }
  #queue button {
    display: grid;
    grid-template-columns: 1fr auto;
    gap: 1px 8px;
    width: 100%;
    padding: 9px 16px;
    border: 0;
    border-bottom: 1px solid var(--line);
    background: none;
    text-align: start;
  }
  #queue button:hover {
    background: var(--page);
  }
  #queue button[aria-current="true"] {
    background: color-mix(in srgb, var(--blue) 10%, transparent);
    box-shadow: inset 3px 0 var(--blue);
  }
  #queue b {
    display: flex;
    gap: 6px;
    align-items: baseline;
  }
  #queue i {
    flex: none;
    color: var(--soft);
    font: 12px system-ui, sans-serif;
  }
  #queue bdi,
  #queue small {
    overflow: hidden;
    text-overflow: ellipsis;
    white-space: nowrap;
  }
  #queue small {
    grid-column: 1 / -1;
    color: var(--soft);
    font-size: 12.5px;
  }
  #queue .preview {
    color: var(--ink);
  }
  #remark {
    flex: none;
    padding: 8px 16px;
    color: var(--amber);
  }

  @media (max-width: 720px) {
    nav {
      max-height: 80vh;
      border-right: 0;
      border-bottom: 1px solid var(--line);
    }
    body:has(#unfold[aria-expanded="false"]) nav,
    body:has(#unfold[aria-expanded="true"]) main {
      display: none;
    }
    #rows {
      flex: initial;
    }
  }
`;

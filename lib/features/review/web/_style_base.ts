/** The look of the page's frame. A state's class sets `--tone` for whatever is inside. */

import { css } from "../../../core/reporters/page/markup.ts";

export const BASE_STYLE = css`
  :root {
    --mono: 13px/1.55 var(--monospace);
  }
  .pending {
    --tone: var(--amber);
  }
  .approved {
    --tone: var(--green);
  }
  .rejected {
    --tone: var(--red);
  }

  * {
    box-sizing: border-box;
    margin: 0;
    min-width: 0;
    min-height: 0;
  }
  [hidden],
  #remark:empty {
    display: none !important;
  }
  :focus-visible {
    outline: 2px solid var(--blue);
    outline-offset: -2px;
  }
  body {
    display: grid;
    grid-template: auto auto 1fr / minmax(220px, 320px) 1fr;
    height: 100vh;
    background: var(--page);
    color: var(--ink);
    font: 14px/1.5 system-ui, sans-serif;
  }
  button,
  input,
  select,
  textarea {
    color: var(--ink);
    font: inherit;
  }
  button {
    cursor: pointer;
  }
  button:disabled,
  button[aria-disabled="true"] {
    cursor: default;
    opacity: .5;
  }
  input,
  select,
  textarea,
  .plain {
    padding: 5px 10px;
    border: 1px solid var(--line);
    border-radius: 6px;
    background: var(--page);
  }
  .link {
    padding: 0;
    border: 0;
    background: none;
    color: var(--blue);
    text-decoration: underline;
  }
  kbd {
    padding: 0 5px;
    border: 1px solid;
    border-radius: 4px;
    font: var(--mono);
    font-size: 11px;
    margin-left: 6px;
    opacity: .85;
  }
  .badge {
    padding: 1px 8px;
    border-radius: 10px;
    color: var(--tone);
    font-size: 12px;
    font-weight: 600;
    background: color-mix(in srgb, var(--tone) 12%, transparent);
    vertical-align: middle;
  }

  header {
    grid-area: 1 / 1 / auto / -1;
    display: flex;
    flex-wrap: wrap;
    gap: 4px 20px;
    align-items: center;
    padding: 8px 16px;
    border-bottom: 1px solid var(--line);
    background: var(--card);
    color: var(--soft);
  }
  header b {
    color: var(--ink);
  }
  header label {
    margin-left: auto;
  }
  header input {
    width: 150px;
    margin-left: 6px;
  }
  #unfold {
    display: none;
  }
  #alerts {
    grid-area: 2 / 1 / auto / -1;
    position: sticky;
    top: 0;
    z-index: 1;
  }
  #alerts > * {
    display: flex;
    gap: 16px;
    align-items: center;
    padding: 6px 16px;
    border-bottom: 1px solid var(--line);
    overflow-wrap: anywhere;
    background: color-mix(in srgb, var(--amber) 14%, var(--card));
  }
  #overrulings {
    flex: 1;
    max-height: 18vh;
    overflow: auto;
    padding: 0;
    list-style: none;
  }
  #dismiss {
    flex: none;
  }

  main {
    grid-area: 3 / 2;
    display: flex;
    flex-direction: column;
    overflow: auto;
  }

  @media (max-width: 720px) {
    body {
      display: flex;
      flex-direction: column;
      height: auto;
      min-height: 100vh;
    }
    header {
      gap: 4px 12px;
      padding-block: 5px;
      font-size: 12.5px;
    }
    header input {
      width: 110px;
    }
    #brand {
      display: none;
    }
    #summary {
      flex: 1 1 200px;
    }
    #unfold {
      display: block;
    }
    main {
      flex: 1 0 auto;
      overflow: visible;
    }
  }
`;

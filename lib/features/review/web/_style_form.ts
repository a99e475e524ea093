/** The look of the fields, the buttons and the question before overruling. */

import { css } from "../../../core/reporters/page/markup.ts";

export const FORM_STYLE = css`
  #dock {
    flex: none;
    position: sticky;
    bottom: 0;
    color: var(--soft);
  }
  #form,
  #bar {
    padding: 10px 24px;
    background: var(--card);
  }
  #form {
    flex: none;
    display: grid;
    grid-template-columns: 1fr 1fr;
    gap: 4px 16px;
    padding-bottom: 0;
    border-top: 1px solid var(--line);
  }
  .caption {
    display: flex;
    gap: 8px;
    align-items: center;
    justify-content: space-between;
    height: 26px;
  }
  #notation {
    padding: 1px 4px;
    font-size: 12.5px;
  }
  #dropping {
    grid-column: 1 / -1;
  }
  textarea {
    display: block;
    width: 100%;
    max-height: 40vh;
    margin-top: 2px;
    resize: vertical;
    unicode-bidi: plaintext;
  }
  #form:has(option[value="json"]:checked) #corrected:not(:placeholder-shown) {
    font: var(--mono);
    line-height: 21px;
    unicode-bidi: normal;
  }
  #corrected:not(:placeholder-shown) {
    field-sizing: content;
    min-height: 54px;
  }
  #bar,
  #actions {
    display: flex;
    flex-wrap: wrap;
    gap: 4px 10px;
    align-items: center;
  }
  #bar {
    flex: none;
  }
  #approve,
  #reject,
  #overrule {
    padding: 7px 16px;
    border: 0;
    border-radius: 6px;
    background: var(--tone);
    color: var(--card);
    font-weight: 600;
    outline-offset: 2px;
  }
  #status {
    flex: 1 1 200px;
    color: var(--tone, var(--soft));
    overflow-wrap: anywhere;
  }
  #keys {
    font-size: 12.5px;
  }

  dialog {
    width: min(560px, 94vw);
    max-height: 94vh;
    margin: auto;
    padding: 16px 20px;
    border: 1px solid var(--line);
    border-radius: 10px;
    background: var(--card);
    color: inherit;
  }
  dialog[open] {
    display: flex;
    flex-direction: column;
    gap: 10px;
  }
  dialog::backdrop {
    background: #0008;
  }
  dialog > * {
    flex: none;
    overflow-wrap: anywhere;
  }
  dialog h2 {
    font-size: 16px;
  }
  #theirs {
    flex: initial;
    overflow: auto;
  }
  dialog footer {
    display: flex;
    flex-wrap: wrap;
    gap: 10px;
    justify-content: end;
  }

  /* Where there is little room the fields follow the item, and only the buttons stay in view. */
  @media (max-width: 720px), (max-height: 600px) {
    #dock {
      display: contents;
    }
    #form {
      padding-bottom: 10px;
    }
    #bar {
      position: sticky;
      bottom: 0;
      padding-block: 6px;
      border-top: 1px solid var(--line);
    }
    textarea {
      scroll-margin-block: 32px 64px;
    }
  }
  @media (max-width: 1100px) {
    #keys {
      display: none;
    }
  }
  @media (max-width: 720px) {
    #form,
    #bar {
      padding-inline: 16px;
    }
    #status:empty {
      display: none;
    }
  }
  @media (max-width: 480px) {
    #form {
      grid-template-columns: 1fr;
    }
    #actions {
      display: contents;
    }
    #bar kbd {
      display: none;
    }
    #status {
      flex-basis: 120px;
    }
  }
`;

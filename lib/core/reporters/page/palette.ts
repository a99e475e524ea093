/**
 * The colours and the fixed-width typeface of every page: the reports and the review page.
 *
 * Styles are strings, not `.css` files. JSR refuses a text import on upload, though a dry run
 * passes, and to read a file the library would need a permission or the network.
 */

import { css } from "./markup.ts";

// A media query, because a browser that lacks `light-dark()` would lose every colour.
export const PALETTE: string = css`
  :root {
    color-scheme: light dark;
    --page: #f7f7f5;
    --card: #fff;
    --inset: #f4f4f2;
    --line: #e3e3df;
    --ink: #1b1c1e;
    --soft: #62656b;
    --green: #17754a;
    --red: #c02f2f;
    --amber: #8f5a00;
    --violet: #8542b5;
    --blue: #4a6cb3;
    --monospace: ui-monospace, "JetBrains Mono", Menlo, Consolas, monospace;
  }
  @media screen and (prefers-color-scheme: dark) {
    :root {
      --page: #111214;
      --card: #191a1d;
      --inset: #212327;
      --line: #2d2f34;
      --ink: #e7e8ea;
      --soft: #9b9fa7;
      --green: #58c28e;
      --red: #f5837c;
      --amber: #e2b15a;
      --violet: #c79bee;
      --blue: #84a3e3;
    }
  }
`;

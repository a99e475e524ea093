/** On paper: every listed failure that matches the filters, unfolded, and no controls. */

import { css } from "./markup.ts";

export const PRINT_STYLE: string = css`
  @media print, (scripting: none) {
    .entries:not(.live) .entry.out {
      display: block;
    }
  }
  @media print {
    :root {
      --page: #fff;
      print-color-adjust: exact;
      -webkit-print-color-adjust: exact;
    }
    body {
      padding: 0;
    }
    .verdict {
      border: 1.5px solid;
      background: none;
      color: var(--tone);
    }
    #tools,
    #expand,
    #more,
    #count,
    .filter::after,
    .card summary,
    .others > summary {
      display: none;
    }
    .bars span {
      white-space: normal;
    }
    main,
    .body {
      display: block;
    }
    main > *,
    .body > * {
      margin-bottom: 14px;
    }
    .heading::after {
      content: attr(data-print);
    }
    .entry.failing:not(.unmatched) {
      display: block;
    }
    .failing::details-content,
    .failing details:not(.passed)::details-content,
    .card details::details-content {
      content-visibility: visible;
    }
    .card,
    tr,
    .problem,
    .timeline li:not(.fold) {
      break-inside: avoid;
    }
    h2,
    .heading,
    summary {
      break-after: avoid;
    }
  }
`;

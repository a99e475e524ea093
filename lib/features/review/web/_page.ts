/** The page's files. They are the same for every queue: no recorded text is ever part of them. */

import { PALETTE } from "../../../core/reporters/page/palette.ts";
import { SCRIPT } from "./_script.ts";
import { BASE_STYLE } from "./_style_base.ts";
import { FORM_STYLE } from "./_style_form.ts";
import { ITEM_STYLE } from "./_style_item.ts";
import { LIST_STYLE } from "./_style_list.ts";

const STYLE = PALETTE + BASE_STYLE + LIST_STYLE + ITEM_STYLE + FORM_STYLE;

const PAGE = `<!doctype html>
<html lang="en">
<meta charset="utf-8">
<meta name="viewport" content="width=device-width, initial-scale=1">
<title>AgentProof review</title>
<link rel="stylesheet" href="page.css">
<script type="module" src="page.js"></script>
<header>
  <button id="unfold" class="plain" aria-expanded="false" aria-controls="list">Queue</button>
  <p id="brand"><b>AgentProof</b> review</p>
  <p id="summary"></p>
  <label>Reviewer <input id="reviewer" autocomplete="name" spellcheck="false"></label>
</header>
<div id="alerts" role="alert">
  <p id="offline" hidden>The queue cannot be reached, so this page may be out of date.</p>
  <p id="gone" hidden>This item's logs have been deleted or rewritten, so it has left the queue.</p>
  <div id="overruled" hidden>
    <ul id="overrulings"></ul>
    <button id="dismiss" class="plain">Dismiss</button>
  </div>
</div>
<nav id="list" aria-label="Queue">
  <div id="tools" role="search">
    <input id="search" type="search" placeholder="Search" aria-label="Search" autocomplete="off"
      aria-keyshortcuts="/">
    <select id="filter" aria-label="State">
      <option value="">All</option>
      <option value="pending">Pending</option>
      <option value="approved">Approved</option>
      <option value="rejected">Rejected</option>
    </select>
    <select id="order" aria-label="Order">
      <option value="">Oldest first</option>
      <option value="newest">Newest first</option>
    </select>
  </div>
  <div id="rows"><ol id="queue"></ol></div>
  <p id="remark"></p>
  <div id="pages">
    <p id="range"></p>
    <button id="earlier" class="plain" disabled>Previous</button>
    <button id="later" class="plain" disabled>Next</button>
  </div>
</nav>
<main id="main">
  <div id="done" hidden>
    <h1 id="nothing"></h1>
    <p>Runs appear here as they are routed.</p>
  </div>
  <article id="item" tabindex="-1" aria-labelledby="name" hidden>
    <h1><bdi id="name"></bdi> <span id="state"></span></h1>
    <p id="phrases"></p>
    <div id="standing"></div>
    <div id="sections"></div>
  </article>
  <div id="dock">
    <div id="form" hidden>
      <div>
        <p class="caption"><label for="note">Note <kbd>n</kbd></label></p>
        <textarea id="note" rows="2" autocomplete="off" placeholder="Optional: why"></textarea>
      </div>
      <div>
        <p class="caption">
          <label for="corrected">Corrected answer <kbd>c</kbd></label>
          <select id="notation" aria-label="Read the correction as">
            <option id="guess" value="">Text or JSON</option>
            <option value="text">Text</option>
            <option value="json">JSON</option>
          </select>
        </p>
        <textarea id="corrected" rows="2" autocomplete="off" spellcheck="false"
          placeholder="Optional: what it should have been"></textarea>
      </div>
      <label id="dropping"><input id="drop" type="checkbox"> Drop the correction that stands</label>
    </div>
    <div id="bar">
      <div id="actions" hidden>
        <button id="approve" class="approved" aria-keyshortcuts="a">Approve <kbd>a</kbd></button>
        <button id="reject" class="rejected" aria-keyshortcuts="r">Reject <kbd>r</kbd></button>
        <select id="wrong" aria-label="What a rejection is for">
          <option value="output">for its output</option>
          <option value="calls">for its calls</option>
          <option value="both">for both</option>
        </select>
      </div>
      <button id="undo" class="plain" aria-keyshortcuts="u" hidden>Undo <kbd>u</kbd></button>
      <p id="status" role="status"></p>
      <p id="keys">
        <kbd>j</kbd> next <kbd>k</kbd> previous <kbd>/</kbd> search <kbd>esc</kbd> leave a field
      </p>
    </div>
  </div>
  <noscript>This page needs JavaScript. agentproof review works in a terminal.</noscript>
</main>
<dialog id="confirm" aria-labelledby="question" aria-describedby="theirs consequence">
  <h2 id="question">Overrule this decision?</h2>
  <div id="theirs"></div>
  <p id="consequence"></p>
  <footer>
    <button id="leave" class="plain">Leave it <kbd>esc</kbd></button>
    <button id="overrule" aria-keyshortcuts="Shift+O">Overrule <kbd>shift o</kbd></button>
  </footer>
</dialog>
</html>
`;

export const FILES: ReadonlyMap<string, { readonly type: string; readonly text: string }> = new Map(
  [
    ["", { type: "text/html", text: PAGE }],
    ["page.css", { type: "text/css", text: STYLE }],
    ["page.js", { type: "text/javascript", text: SCRIPT }],
  ],
);

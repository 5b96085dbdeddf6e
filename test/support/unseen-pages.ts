import { redirect, slot } from './shop';

const at = (left, top, width = 200, height = 40) =>
  `style="position:fixed;left:${left}px;top:${top}px;width:${width}px;height:${height}px;border:0;box-sizing:border-box"`;
const tell = (what) => `fetch('/told?' + encodeURIComponent(${what}))`;
const list = (place, left, top) => `<style>option{height:40px;box-sizing:border-box}</style>
<select ${at(left, top)} onchange="${tell(`'${place} ' + value`)}"><option>Red<option>Green<option>Blue</select>`;

/** Where things are on the pages of `UNSEEN`. */
export const SPOTS = {
  lists: { page: [500, 120], frame: [750, 120], shadow: [1000, 120] },
  blueIn: ([x, y]) => [x, y + 120],
  remove: slot(0),
  rename: slot(1),
  attach: slot(2),
  popUp: slot(3),
  draft: slot(4),
  freeze: slot(5),
  inPopUp: slot(0),
};

/** Routes for a shop whose home page has everything that a screenshot leaves out, and a font that never arrives. */
export const UNSEEN = {
  '/': `<style>@font-face{font-family:Late;src:url(/late.woff2)}h1{font-family:Late,sans-serif}</style><h1>Items</h1>
${list('page', 400, 100)}<iframe src="http://lists.shop.test/list" ${at(650, 100, 220, 300)}></iframe>
<div><template shadowrootmode="open">${list('shadow', 900, 100)}</template></div>
<form method="post" action="/items/7" onsubmit="return confirm('Remove item 7?')"><button class="slot">Item 7</button></form>
<button class="slot" onclick="${tell(`'name ' + prompt('Name of the view?', 'Mine')`)}">Name</button>
<button class="slot" onclick="attach()">Attach</button>
<button class="slot" onclick="window.open('/pop-up', '', 'width=500,height=400')">Pick a day</button>
<input class="slot" aria-label="Draft" oninput="onbeforeunload = (event) => event.preventDefault()" onkeydown="if (event.key === 'Enter') ${tell(`'draft ' + value`)}">
<button class="slot" onclick="const request = new XMLHttpRequest(); request.open('GET', '/told?frozen', false); request.send(); for (;;);">Freeze</button>
<script>
onmessage = ({ data }) => ${tell('data')};
function attach() {
  const input = (window.detached = Object.assign(document.createElement('input'), { type: 'file' }));
  input.onchange = () => {
    const body = new FormData();
    body.append('file', input.files[0]);
    fetch('/files', { method: 'POST', body });
  };
  input.click();
}
</script>`,
  '/late.woff2': () => {},
  '/list': list('frame', 0, 0),
  '/pop-up': `<button class="slot" onclick="opener.postMessage('day Monday', '*'); window.close()">Monday</button>`,
  'POST /items/7': redirect(303, '/'),
};

/** What the pages have told the server, in order. */
export const toldTo = (shop) =>
  shop.requests.filter(({ path }) => path === '/told').map(({ query }) => decodeURIComponent(query.slice(1)));

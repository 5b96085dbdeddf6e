import type { Site } from './browser';

export const FINISHED = '#00aa00';
/** A point inside the panel that every page turns green when it has finished. */
export const PANEL = { x: 400, y: 300 };

const SPINNER = `<style>@keyframes turn { to { rotate: 1turn } } .spin { animation: turn 1s infinite; width: 20px }</style>`;
const spin = `document.body.insertAdjacentHTML('beforeend', '<div class="spin">o</div>')`;
const wait = (milliseconds: number) => `await new Promise((resolve) => setTimeout(resolve, ${milliseconds}))`;
const GREEN_PAGE = `<body style="background:${FINISHED}">`;

interface LatePage {
  /** What a click on the button runs. `finish()` turns the panel green. */
  click: string;
  html?: string;
  load?: string;
}

export const LATE_PAGES: Record<string, LatePage> = {
  'an instant change': { click: 'finish()' },
  'a timer': { click: 'setTimeout(finish, 400)' },
  'a chain of timers': { click: `${wait(120)}; ${wait(120)}; ${wait(150)}; finish()` },
  'a debounce': { click: 'let id; for (let i = 0; i < 5; i++) { clearTimeout(id); id = setTimeout(finish, 250) }' },
  'a long timer behind a spinner': { html: SPINNER, click: `${spin}; setTimeout(finish, 1500)` },
  'a progress interval': {
    click: 'let n = 0; const id = setInterval(() => ++n === 6 && (clearInterval(id), finish()), 50)',
  },
  'animation frames': {
    click: 'let n = 0; const step = () => (++n < 8 ? requestAnimationFrame(step) : finish()); step()',
  },
  'a fetch': { click: `await fetch('/late?300'); finish()` },
  'a waterfall of fetches': {
    click: `for (const id of [1, 2, 3, 4]) await fetch('/late?80', { method: 'POST', body: 'abcd'.slice(id) }); finish()`,
  },
  'a fetch and then a timer': { click: `await fetch('/late?150'); setTimeout(finish, 150)` },
  'an XMLHttpRequest': {
    click: `const request = new XMLHttpRequest(); request.onload = finish; request.open('GET', '/late?250'); request.send()`,
  },
  'a streamed body': { click: `await (await fetch('/stream')).text(); finish()` },
  'a transition': { click: `panel.style.transition = 'background 400ms'; finish()` },
  'a delayed animation': {
    click: `panel.animate({ background: ['red', 'blue'] }, { duration: 200, delay: 150 }).onfinish = finish`,
  },
  'a view transition': { click: 'document.startViewTransition(finish)' },
  'a font': { click: `await new FontFace('late', 'url(/late?300)').load().catch(() => {}); finish()` },
  'an image': { click: `panel.innerHTML = '<img src="/green.svg" width="100%" height="100%">'` },
  'a style sheet': {
    click: `document.head.insertAdjacentHTML('beforeend', '<link rel="stylesheet" href="/green.css">')`,
  },
  'client-side routing with a lazy module': {
    click: `history.pushState(0, '', '/route'); await import('/module.js'); finish()`,
  },
  'a lazy list': {
    html: '<div id="end" style="position:absolute;top:3000px">end</div>',
    load: `new IntersectionObserver(([end]) => end.isIntersecting && fetch('/late?150').then(finish)).observe(end)`,
    click: 'end.scrollIntoView()',
  },
  'a worker reply': {
    load: `const worker = new Worker(URL.createObjectURL(new Blob(['onmessage = () => setTimeout(() => postMessage(1), 250)']))); worker.onmessage = finish`,
    click: 'worker.postMessage(1)',
  },
  'a server-sent event': { click: `new EventSource('/events').onmessage = finish` },
  'a slow navigation': { click: `location = '/green-page'` },
  'a redirect by script': { click: `location = '/forwarding'` },
  'a frame of another site': {
    click: `panel.innerHTML = '<iframe src="http://other.test/green-page" width="100%" height="100%"></iframe>'`,
  },
  'a live dashboard': {
    load: `setInterval(() => (go.title = document.title = Math.random()), 30); (function draw() { go.textContent = Date.now(); requestAnimationFrame(draw) })()`,
    click: `await fetch('/late?150'); finish()`,
  },
  polling: { load: `setInterval(() => fetch('/late?120&at=' + Date.now()), 80)`, click: 'setTimeout(finish, 150)' },
  'polling that the click starts': { click: `finish(); for (;;) { await fetch('/late?40'); ${wait(100)} }` },
  'a spinner that never ends': { html: SPINNER, click: `${spin}; finish()` },
  'a reply that is never read': { click: `fetch('/unread').then(finish)` },
  'a long poll': { load: `fetch('/never')`, click: 'setTimeout(finish, 100)' },
};

export function serveLateResources({ routes }: Site) {
  const late = (path: string, type: string, body: string) =>
    routes.set(path, (response) => setTimeout(() => response.setHeader('content-type', type).end(body), 250));
  routes.set('/late', (response, { url = '' }) =>
    setTimeout(() => response.end('ok'), Number.parseInt(url.split('?')[1]!)),
  );
  routes.set('/unread', (response) => response.setHeader('cache-control', 'no-store').end('ok'));
  routes.set('/never', () => {});
  routes.set('/forwarding', `<script>setTimeout(() => (location = '/green-page'), 100)</script>`);
  routes.set('/stream', (response) => (response.write('first'), setTimeout(() => response.end('last'), 250)));
  routes.set('/events', (response) => {
    response.writeHead(200, { 'content-type': 'text/event-stream' }).write(':\n\n');
    setTimeout(() => response.write('data: 1\n\n'), 250);
  });
  late(
    '/green.svg',
    'image/svg+xml',
    `<svg xmlns="http://www.w3.org/2000/svg"><rect width="100%" height="100%" fill="${FINISHED}"/></svg>`,
  );
  late('/green.css', 'text/css', `#panel { background: ${FINISHED} !important }`);
  late('/module.js', 'text/javascript', 'export {}');
  late('/green-page', 'text/html', GREEN_PAGE);
}

export function latePageHtml({ click, html = '', load = '' }: LatePage) {
  return `<button id="go" style="position:fixed;width:200px;height:40px">Go</button>${html}
    <div id="panel" style="position:fixed;inset:100px;background:red"></div>
    <script>const finish = () => (panel.style.background = '${FINISHED}'); ${load}; go.onclick = async () => { ${click} }</script>`;
}

import { slot } from './shop';

/** The model's call that clicks the control with this `slot` index. */
export const clickSlot = (index) => ({ click: slot(index) });
export const waitSeconds = (seconds) => ({ call: 'wait', arguments: { seconds } });

export const buildButton = (label, script) => `<button class="slot" onclick="${script}">${label}</button>`;

/** A script that posts the JavaScript expression `body` as JSON. */
export const buildPost = (url, body = '{}', method = 'POST') =>
  `fetch('${url}', { method: '${method}', headers: { 'content-type': 'application/json' }, body: JSON.stringify(${body}) })`;

/** A route that answers with `value` as JSON. */
export const replyJson =
  (value, status = 200) =>
  (_, response) =>
    void response.writeHead(status, { 'content-type': 'application/json' }).end(JSON.stringify(value));

/** A routine that clicks the buttons with these names, in order. */
export const buildClickRoutine = (...names) => ({
  steps: names.map((name) => ({
    action: { kind: 'click', target: { element: { role: 'button', name, tag: 'button' } } },
  })),
});

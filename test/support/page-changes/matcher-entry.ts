import { describeElement } from '../../../electron/browser/page/describe';
import { nameOf, queryDeep } from '../../../electron/browser/page/dom';
import { locateElement } from '../../../electron/browser/page/locate';
import { anchorValue, describeValue } from '../../../electron/browser/injected/extraction/value-anchors';
import { readValue as readScalar } from '../../../electron/browser/page/read-value';
import { stableSelector } from '../../../electron/browser/page/routine/selector';
import { readCollectionPage } from '../../../electron/browser/injected/extraction/collection-page';

/** For a table, `raw` is its header and rows as tab-separated lines. */
function readValue(descriptor, as) {
  const page = as === 'table' ? readCollectionPage(descriptor, 1) : readScalar(descriptor, as);
  if (!('rows' in page)) return page;
  const lines = [Object.keys(descriptor.columns), ...page.rows.map(({ cells }) => Object.values(cells))];
  return { raw: lines.map((cells) => cells.join('\t')).join('\n') };
}

Object.assign(globalThis, {
  matcher: { describeElement, locateElement, describeValue, anchorValue, readValue, stableSelector, nameOf, queryDeep },
});

import * as fc from 'fast-check';
import { expect, test } from 'vitest';
import { RowMerger } from '../../electron/trust/results/row-merger';

const ROW_HEIGHT = 30;
const PROPERTY_OPTIONS = { seed: 12, numRuns: 300 };
const buildKeys = (rowCount) => Array.from({ length: rowCount }, (_, index) => `row ${index}`);
const drawRows = (keys, firstIndex = 0) =>
  keys.map((key, index) => ({ key, cells: {}, offset: (firstIndex + index) * ROW_HEIGHT, height: ROW_HEIGHT }));
const listKeys = (merger) => merger.listRows().map(({ key }) => key);

test('pages that shift because rows are added at the top give each original row once', async () => {
  const additionCounts = fc.array(fc.nat(4), { minLength: 200, maxLength: 200 });
  const property = fc.property(
    fc.nat(120),
    fc.integer({ min: 5, max: 25 }),
    additionCounts,
    (rowCount, pageSize, additions) => {
      const [keys, merger] = [buildKeys(rowCount), new RowMerger()];
      for (let start = 0, index = 0; start < rowCount; start += pageSize - additions[index++]) {
        merger.beginPage();
        merger.addDrawnRows(drawRows(keys.slice(start, start + pageSize)));
        if (start + pageSize >= rowCount) break;
      }
      expect(listKeys(merger)).toEqual(keys);
    },
  );
  await fc.assert(property, PROPERTY_OPTIONS);
});

test('the windows of a virtual grid give every row, or are refused if they skip one', async () => {
  const property = fc.property(
    fc.integer({ min: 30, max: 200 }),
    fc.integer({ min: 1, max: 14 }),
    (rowCount, stepSize) => {
      const [keys, merger, windowSize] = [buildKeys(rowCount), new RowMerger(), 12];
      const results = [];
      for (let start = 0; start < rowCount; start += stepSize)
        results.push(merger.addDrawnRows(drawRows(keys.slice(start, start + windowSize), start)));
      expect(results.includes(null) ? 'refused' : listKeys(merger)).toEqual(stepSize > windowSize ? 'refused' : keys);
    },
  );
  await fc.assert(property, PROPERTY_OPTIONS);
});

import assert from 'node:assert/strict';
import { test } from 'node:test';
import { splitBill } from './bill.js';

test('everyone gets a share', () => {
  assert.equal(splitBill(1000, 3).length, 3);
});

test('the shares add up to the bill', () => {
  assert.deepEqual(splitBill(1000, 3), [334, 333, 333]);
});

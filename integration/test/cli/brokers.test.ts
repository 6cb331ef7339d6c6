import { brokerNames } from '@redeliver/brokers';
import { toExportLine } from '@redeliver/core';
import { inject, it } from 'vitest';
import { jsonLines, letter, uniqueName, workspace } from './fixture.ts';

it.concurrent.for(brokerNames)('provisions, imports, redrives by code and exports on %s', async (name, context) => {
  const { expect } = context;
  const { run } = await workspace(context, { REDELIVER_URL: inject('brokers')[name] });
  const group = uniqueName();
  const flags = `-s ${uniqueName()} -g ${group} --json`;
  const result = async (line: string, input?: string) => {
    const { code, stdout, stderr } = await run(`${line} ${flags}`, input);
    expect({ code, stderr }).toEqual({ code: 0, stderr: '' });
    return jsonLines(stdout);
  };
  const awkward = { body: Buffer.from([0, 255, 10]), headers: { note: 'two\nlines', raw: Buffer.from([200]) } };
  const kept = toExportLine(letter('kept', { error: { name: 'TypeError', message: 'no' } }, awkward));

  expect(await result('provision --attempts 1')).toMatchObject([{ broker: name, group }]);
  expect(await result('dlq import', `${toExportLine(letter('redriven'))}\n${kept}`)).toMatchObject([{ moved: 2 }]);
  expect(await result('dlq redrive --code ECONNREFUSED')).toMatchObject([{ moved: 1, failed: 0, complete: true }]);
  const { id, body, headers, failure } = JSON.parse(kept);
  expect(await result('dlq export')).toMatchObject([{ id, body, headers, failure: { error: failure.error, group } }]);
});

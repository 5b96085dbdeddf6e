import { expect, onTestFinished, test } from 'vitest';
import { commandLine } from '../support/cli';
import { ADS } from '../support/fleet';

test('the command line prints the flags that answer its questions, and marks what changes', async () => {
  const cli = commandLine();
  onTestFinished(() => cli.close());
  await cli.ok(['site', 'add', cli.write('site.json', ADS)]);
  const text = 'id;proxy;account;Geheimes Wört\np1;px.test:1:u:old-pw;Müler;hunter2';
  const command = ['import', cli.write('first.csv', Buffer.from(text, 'latin1')), '--encoding', 'windows-1252'];

  const columnQuestion = await cli.run(command);
  expect(columnQuestion).toMatchObject({
    status: 2,
    stderr: expect.stringContaining("--column 'Geheimes Wört=password'"),
  });
  await cli.ok([...command, '--column', 'Geheimes Wört=password']);

  const update = ['import', cli.write('second.csv', 'id,proxy,account\np1,px.test:1:u:new-pw,Müller')];
  expect(await cli.run(update)).toMatchObject({ status: 2, stderr: expect.stringContaining('--rename 2=Müler') });
  const { stdout } = await cli.run([...update, '--rename', '2=Müler', '--dry-run']);
  expect(stdout).toMatch(/2 +renamed +p1 +Müller +http:\/\/u@px.test:1 +was "Müler"; proxy password/);
  expect(stdout + columnQuestion.stderr).not.toMatch(/hunter2|-pw/);
});

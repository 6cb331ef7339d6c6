// What `npm run redeliver` starts. It is not published.
import { main } from '../dist/index.js';

// npm runs a script in the workspace's root, but paths mean what they did where the user typed them.
process.chdir(process.env.INIT_CWD ?? '.');

await main({
  // The workspace runs no install scripts, so Pulsar's client gets its native binary on first use.
  async prepare(driver) {
    if (driver !== 'pulsar') return;
    const { ensurePulsarClient } = await import('../../../integration/dist/brokers/pulsar-client.js');
    await ensurePulsarClient();
  },
});

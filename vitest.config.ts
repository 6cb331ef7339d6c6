import { fileURLToPath } from 'node:url';
import { defineConfig } from 'vitest/config';

const packages = fileURLToPath(new URL('packages', import.meta.url));
const onBrokers = { globalSetup: 'integration/test/global-setup.ts', testTimeout: 180_000, hookTimeout: 180_000 };
/** Tests that need a broker of their own, or minutes. `npm run test:slow` runs them. */
const slow = 'integration/test/**/*.slow.test.ts';

export default defineConfig({
  resolve: {
    // Tests run the source, so a failure points at the line to fix. Child processes run the build.
    alias: [
      // The examples import as the manual does.
      { find: /^redeliver$/, replacement: `${packages}/core/src/index.ts` },
      { find: /^redeliver\/driver$/, replacement: `${packages}/core/src/driver.ts` },
      { find: /^@?redeliver\/([a-z]+)$/, replacement: `${packages}/$1/src/index.ts` },
      { find: /^@?redeliver\/([a-z]+)\/([a-z-]+)$/, replacement: `${packages}/$1/src/$2.ts` },
    ],
  },
  test: {
    env: { AWS_SDK_JS_NODE_VERSION_SUPPORT_WARNING_DISABLED: 'true' },
    // Tests mostly wait for brokers, so more of them run at once than a small machine has cores.
    maxWorkers: 5,
    maxConcurrency: 9,
    projects: [
      { extends: true, test: { name: 'unit', include: ['packages/*/{src,test}/**/*.test.ts'], testTimeout: 120_000 } },
      {
        extends: true,
        test: { ...onBrokers, name: 'integration', include: ['integration/test/**/*.test.ts'], exclude: [slow] },
      },
      {
        extends: true,
        test: { name: 'examples', include: ['integration/{examples,src/own-driver}/*.test.ts'], testTimeout: 180_000 },
      },
      {
        extends: true,
        // Each of these files may start brokers of its own, so fewer fit on two cores, and a test needs time for that.
        test: {
          ...onBrokers,
          name: 'slow',
          include: [slow],
          testTimeout: 420_000,
          hookTimeout: 420_000,
          maxWorkers: 3,
          sequence: { groupOrder: 1 },
        },
      },
      { extends: true, test: { name: 'faults', include: ['integration/test/**/*.faults.ts'], testTimeout: 3_600_000 } },
    ],
  },
});

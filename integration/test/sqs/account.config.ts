import { defineConfig } from 'vitest/config';
import base from '../../../vitest.config.ts';

// For `npm run test:aws` alone, so that no other command can reach an account.
export default defineConfig({
  resolve: base.resolve,
  test: { env: base.test?.env, include: ['integration/test/sqs/account.suite.ts'], reporters: ['verbose'] },
});

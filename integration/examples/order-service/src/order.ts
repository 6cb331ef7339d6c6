import { z } from 'zod';

export const Order = z.object({
  id: z.string().min(1).max(100),
  tenant: z.string().regex(/^[a-z0-9-]{1,63}$/),
  cents: z.int32().positive(),
});

export type Order = z.infer<typeof Order>;

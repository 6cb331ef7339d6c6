// kafkajs types only its top level. internals.ts gives the modules below it their shapes.
declare module 'kafkajs/src/*';
